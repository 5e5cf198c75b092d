#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>

#include "server/http/exchange.h"
#include "server/http/http1/session.h"
#include "server/http/outbox.h"
#include "server/http/protocol.h"
#include "server/http/site.h"

namespace cattery::http {

// A client's socket, and the waits for it. Any thread that holds the lock may read and write it;
// the loop does what has to wait. It closes when no exchange and no wait holds it.
class Connection final : public Scheduler::Sender, public std::enable_shared_from_this<Connection> {
 public:
  using Lock = std::unique_lock<std::mutex>;
  using Clock = std::chrono::steady_clock;
  static constexpr Clock::time_point kNever = Clock::time_point::max();

  // Takes over `socket`, which belongs to `loop` from now on.
  static void open(Site& site, boost::asio::io_context& loop, int socket, bool ipv6, bool tls);

  Connection(Site& site, boost::asio::io_context& loop, int socket, bool ipv6);
  ~Connection();

  Lock lock() { return Lock(mutex_); }
  Site& site() const { return site_; }
  const Peer& peer() const { return peer_; }
  bool from_trusted_proxy() const { return from_trusted_proxy_; }

  // Has the loop run `job`, unlocked. The connection lasts until then.
  void post(std::function<void()> job);
  // Posts `callback`, if there is one, and leaves it empty.
  void fire(Exchange::Callback& callback);

  void send_held() override;

  // Everything below needs the lock.

  // Goes on in HTTP/2, of which `received` are the first bytes.
  Protocol& speak_http2(std::string_view received);

  // Commits what the socket has, without waiting. False if that is nothing.
  bool receive_now();
  // Has the loop do that once there is something, and call on_input().
  void receive_later();
  // Has the loop call `then`, locked, once there is something. It receives nothing itself.
  void watch_input(std::function<void(Lock&)> then);
  bool client_done_sending() const { return end_of_input_; }

  Outbox& outbox() { return outbox_; }
  // Sends a whole response with those of its batch. False if it is to be sent now.
  bool hold_for_batch(std::string_view head, std::string_view body);
  // Has the loop send the rest of the outbox, and call on_sent().
  void flush_later();
  // Takes the result of a call to the outbox: cuts the connection, or flushes later.
  Io sent(bool well);

  // Waits, unlocked, for poll()'s `event`.
  Io wait_for(Lock& lock, short event, bool with_timeout = true);
  // Ends another thread's wait for input. There will be no more.
  void stop_reading();

  // When to call on_alarm(). It replaces the time set before.
  void set_alarm(Clock::time_point when);

  // The earliest of that time and of those by which the client must have taken more, or have
  // closed.
  Clock::time_point deadline() const { return std::min(alarm_, cut_at_); }
  Clock::time_point end_of_patience() const;

  // Each HTTP/2 stream but the first counts as a connection against the server's limit.
  void count_streams(std::size_t open);

  // Closes in good order, once the outbox is empty. The protocol gets no more input.
  void linger();
  // Fails every wait, now and later. The client sees the connection close.
  void cut();
  bool is_cut() const { return cut_; }
  // Why it was cut.
  Io failure() const { return stalled_ ? Io::timed_out : Io::closed; }
  void wind_down() { protocol_->wind_down(); }

 private:
  struct Waits;

  std::size_t receive_into(std::span<char> room);
  void unseal(std::string_view sealed);
  void drop_input();
  void flush_on();
  void set_timer(Clock::time_point when);
  void on_timer();

  Site& site_;
  const int socket_;
  std::unique_ptr<Waits> waits_;
  Peer peer_;  // Complete before the first request.
  bool from_trusted_proxy_ = false;

  std::mutex mutex_;
  std::unique_ptr<TlsStream> tls_;
  Outbox outbox_;
  Http1Session http1_;
  std::unique_ptr<Protocol> http2_;
  Protocol* protocol_ = &http1_;
  Clock::time_point alarm_ = kNever;
  Clock::time_point cut_at_ = kNever;  // While it waits to send, or lingers.
  std::size_t weight_ = 1;             // Its part of Site::load.
  bool has_received_ = false;
  bool receiving_ = false;
  bool flushing_ = false;
  bool lingering_ = false;
  bool end_of_input_ = false;
  bool stalled_ = false;
  bool cut_ = false;
};

}  // namespace cattery::http
