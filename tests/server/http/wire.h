#pragma once

#include <gmock/gmock.h>
#include <sys/mman.h>

#include <array>
#include <condition_variable>
#include <csignal>
#include <deque>
#include <future>
#include <mutex>
#include <optional>

#include "server/http/server.h"
#include "tests/support/client.h"

namespace cattery::http {

// The same for the same size, and hard to compress.
inline std::string noise(std::size_t size) {
  std::string text(size, '\0');
  std::uint32_t state = 1;
  for (char& c : text) c = static_cast<char>((state = state * 1664525 + 1013904223) >> 24);
  return text;
}

inline OpenFile file_with(std::string_view content) {
  OpenFile file(::memfd_create("body", MFD_CLOEXEC));
  EXPECT_EQ(::write(file.get(), content.data(), content.size()), content.size());
  return file;
}

// Hands out a callback, and tells whether that has been called.
class Signal {
 public:
  Exchange::Callback callback() {
    return [promise = promise_] { promise->set_value(); };
  }
  bool comes() { return future_.wait_for(std::chrono::minutes(1)) == std::future_status::ready; }
  bool came() { return future_.wait_for(std::chrono::minutes(0)) == std::future_status::ready; }

 private:
  std::shared_ptr<std::promise<void>> promise_ = std::make_shared<std::promise<void>>();
  std::future<void> future_ = promise_->get_future();
};

// A server on loopback whose every request is one call that may block.
class WireTest : public testing::Test {
 protected:
  using Call = std::function<void(const std::shared_ptr<Exchange>&)>;

  void serve(Call call) {
    std::signal(SIGPIPE, SIG_IGN);
    server.emplace(options);
    server->serve([this, call = std::move(call)](const std::shared_ptr<Exchange>& exchange) {
      exchange->run(pace, [call, exchange] { call(exchange); });
    });
  }

  // Answers with the path and the body, or with 400 if the body is broken.
  void serve_echo() {
    serve([](const auto& exchange) {
      std::string text = exchange->request().target.path;
      std::array<char, 4096> buffer{};
      for (ReadResult read; (read = exchange->read(buffer)).size > 0 || read.status != Io::ok;) {
        if (read.status != Io::ok) return answer(*exchange, 400, "");
        text.append(buffer.data(), read.size);
      }
      answer(*exchange, 200, text);
    });
  }

  // Leaves each exchange to the test, which takes it with next().
  void serve_by_hand() {
    serve([this](const auto& exchange) {
      const std::lock_guard lock(mutex_);
      arrived_.push_back(exchange);
      arrival_.notify_one();
    });
  }

  std::shared_ptr<Exchange> next() {
    std::unique_lock lock(mutex_);
    if (!arrival_.wait_for(lock, std::chrono::minutes(1), [&] { return !arrived_.empty(); })) {
      throw std::runtime_error("No request has come.");
    }
    auto exchange = std::move(arrived_.front());
    arrived_.pop_front();
    return exchange;
  }

  static std::string read_some(Exchange& exchange) {
    std::string text(64 << 10, '\0');
    const ReadResult read = exchange.read(text);
    EXPECT_EQ(read.status, Io::ok);
    return text.substr(0, read.size);
  }

  static Io read_status(Exchange& exchange) {
    std::array<char, 1> byte{};
    return exchange.read(byte).status;
  }

  // Writes until there is a backlog, and returns how much that took.
  static std::size_t fill(Exchange& exchange) {
    const std::string piece(256 << 10, 'x');
    std::size_t size = 0;
    for (; exchange.writable() && exchange.write_now(piece) == Io::ok;) size += piece.size();
    return size;
  }

  static void answer(Exchange& exchange, int status, std::string_view body) {
    exchange.begin({status});
    exchange.finish(body);
  }

  test::Connection connect() const { return test::Connection(server->port()); }
  test::Connection sent(std::string_view bytes) const {
    test::Connection connection = connect();
    connection.send(bytes);
    return connection;
  }

  ServerOptions options{"test", "127.0.0.1", 0, 2, 8, 100, 4096, std::chrono::minutes(1)};
  Pace pace;
  std::optional<Server> server;

 private:
  std::mutex mutex_;
  std::condition_variable arrival_;
  std::deque<std::shared_ptr<Exchange>> arrived_;
};

}  // namespace cattery::http
