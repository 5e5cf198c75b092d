#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <mutex>

#include "server/http/exchange.h"
#include "server/http/outbox.h"
#include "server/http/request_reader.h"
#include "server/http/site.h"

namespace cattery::http {

// A client's socket. Its loop waits for it between exchanges and sends what a response left behind.
// During an exchange, whichever thread holds that reads and writes the socket itself, under
// `mutex`.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  // The most of an unread body that is worth reading to keep the connection.
  static constexpr std::uint64_t kMostToDiscard = 2 << 20;

  using Lock = std::unique_lock<std::mutex>;

  // Takes over `socket`, which belongs to `loop` from now on.
  static void open(Site& site, boost::asio::io_context& loop, int socket, bool ipv6);

  Connection(Site& site, boost::asio::io_context& loop, int socket, bool ipv6);
  ~Connection();

  Lock lock() { return Lock(mutex_); }
  Site& site() const { return site_; }
  const Peer& peer() const { return peer_; }

  // Everything below needs the lock.

  RequestReader& reader() { return reader_; }
  Outbox& outbox() { return outbox_; }

  // Takes what the socket has, without waiting. False if that is nothing.
  bool receive_now();
  // Waits, unlocked, for poll()'s `event`.
  Io wait_for(Lock& lock, short event);
  // Has the loop send the rest of the outbox.
  void flush_later();

  // Fails every wait, now and later. The client sees the connection close.
  void cut();
  bool is_cut() const { return cut_; }
  bool client_done_sending() const { return end_of_input_; }
  void cut_if_idle();

  void exchange_ended(bool keep_alive);

 private:
  using Clock = std::chrono::steady_clock;
  enum class Phase { head, exchange, discard, linger };
  struct Waits;

  void receive_later();
  void on_input(std::size_t received);
  void read_head(Lock& lock);
  void refuse(const Refusal& refusal);
  void after_response();
  void discard_body();
  void await_request();
  void linger();
  void set_deadline(Clock::duration from_now);
  void on_timer();

  Site& site_;
  const int socket_;
  std::unique_ptr<Waits> waits_;
  Peer peer_;

  std::mutex mutex_;
  RequestReader reader_;
  Outbox outbox_;
  Phase phase_ = Phase::head;
  Clock::time_point deadline_ = Clock::time_point::max();
  std::uint64_t discarded_ = 0;
  bool head_begun_ = false;
  bool has_served_ = false;
  bool flushing_ = false;
  bool keep_alive_ = true;
  bool end_of_input_ = false;
  bool cut_ = false;
};

}  // namespace cattery::http
