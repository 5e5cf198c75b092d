#pragma once

#include <array>
#include <memory>
#include <unordered_map>

#include "server/http/http2/stream.h"
#include "server/http/protocol.h"

struct nghttp2_session;

namespace cattery::http {

// HTTP/2 on one connection. The loop receives for all streams; whichever thread has something to
// send sends it. The connection's lock guards all of this.
class Http2Session final : public Protocol {
 public:
  explicit Http2Session(Connection& connection);
  ~Http2Session() override;

  void receive(std::string_view bytes);

  // For exchanges. They only queue frames: send() sends them.
  void submit_interim(Http2Stream& stream, const FieldList& fields);
  void submit_head(Http2Stream& stream, const FieldList& fields);
  void output_changed(Http2Stream& stream);
  void input_taken(Http2Stream& stream, std::size_t size);
  void reset(Http2Stream& stream, Io why);

  void send();
  // As send(), but leaves it to the last of several requests that came together.
  void send_soon();

  // From now on, a client that stays silent fails the read.
  void await_input(Http2Stream& stream);
  void exchange_ended(Http2Stream& stream);

  std::span<char> prepare() override { return input_; }
  void commit(std::size_t size) override { receive({input_.data(), size}); }
  void on_input(Connection::Lock& lock) override;
  void on_sent() override { send(); }
  void on_alarm() override;
  void on_cut() override { end(); }
  Connection::Clock::time_point end_of_patience() const override;
  void wind_down() override;

 private:
  struct Events;
  using Time = Connection::Clock::time_point;

  void deliver(const std::shared_ptr<Http2Stream>& stream);
  void wake(Http2Stream& stream);
  void fail(Http2Stream& stream, Io why);
  void decline_input(Http2Stream& stream);
  void send_later();
  void go_away();
  void end();
  void check_deadlines(Http2Stream& stream, Time now);
  Time due_after(std::chrono::milliseconds time);
  Time due_after_timeout() { return due_after(connection_.site().options.timeout); }

  Connection& connection_;
  nghttp2_session* session_ = nullptr;
  std::unordered_map<std::int32_t, std::shared_ptr<Http2Stream>> streams_;  // The open ones.
  std::size_t exchanges_ = 0;    // Also those that have outlived their streams.
  std::size_t undelivered_ = 0;  // Those of them that the handler has yet to get.
  Time alarm_ = Connection::kNever;
  Time idle_due_ = Connection::kNever;
  Time go_away_due_ = Connection::kNever;
  bool send_posted_ = false;
  bool winding_down_ = false;
  bool broken_ = false;
  bool ended_ = false;
  std::array<char, 16 << 10> input_;
};

}  // namespace cattery::http
