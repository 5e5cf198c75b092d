#pragma once

#include <gmock/gmock.h>

#include <array>
#include <csignal>
#include <optional>

#include "server/http/server.h"
#include "tests/support/client.h"

namespace cattery::http {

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
};

}  // namespace cattery::http
