#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

#include "server/http/exchange.h"
#include "server/http/http1/request_reader.h"
#include "server/http/protocol.h"

namespace cattery::http {

class Connection;

// HTTP/1.1 on one connection: a request at a time. The loop reads its head; the body is received
// by whichever thread asks for it. The connection's lock guards all of this.
class Http1Session final : public Protocol {
 public:
  // The most of an unread body that is worth reading to keep the connection.
  static constexpr std::uint64_t kMostToDiscard = 2 << 20;

  explicit Http1Session(Connection& connection);

  void await_request();
  // Answers in place of a handler, and closes.
  void refuse(const Refusal& refusal);

  // For the exchange that is under way.
  RequestReader& reader() { return reader_; }
  // What a read would come to now; nothing if it would have to wait.
  std::optional<Io> input_status();
  void when_readable(Exchange::Callback callback);
  void when_sent(Exchange::Callback callback);
  void fire_callbacks();
  void upgrade();
  bool upgraded() const { return upgraded_; }
  void exchange_ended(bool keep_alive);

  std::span<char> prepare() override { return reader_.prepare(); }
  void commit(std::size_t size) override { reader_.commit(size); }
  void on_input(std::unique_lock<std::mutex>& lock) override;
  void on_sent() override;
  void on_alarm() override;
  void on_cut() override { fire_callbacks(); }
  std::chrono::steady_clock::time_point end_of_patience() const override;
  void wind_down() override;

 private:
  enum class Phase { head, exchange, sending, discard };

  void read_head(std::unique_lock<std::mutex>& lock);
  std::optional<Io> receive_body();
  void look_for_input();
  void after_response();
  void discard_body();
  void allow(std::chrono::milliseconds time);

  Connection& connection_;
  RequestReader reader_;
  Exchange::Callback on_readable_;
  Exchange::Callback on_sent_;
  Phase phase_ = Phase::head;
  std::uint64_t discarded_ = 0;
  bool head_begun_ = false;
  bool has_served_ = false;
  bool watching_ = false;
  bool read_timed_out_ = false;
  bool upgraded_ = false;
};

}  // namespace cattery::http
