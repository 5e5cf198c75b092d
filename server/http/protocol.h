#pragma once

#include <chrono>
#include <cstddef>
#include <mutex>
#include <span>

namespace cattery::http {

// What a connection's bytes mean. The connection calls it with its lock held.
class Protocol {
 public:
  virtual ~Protocol() = default;

  // Room for bytes from the client; then how many came.
  virtual std::span<char> prepare() = 0;
  virtual void commit(std::size_t size) = 0;

  // What receive_later() led to has been committed: perhaps nothing. It may release `lock`.
  virtual void on_input(std::unique_lock<std::mutex>& lock) = 0;
  // The loop has emptied the outbox.
  virtual void on_sent() = 0;
  virtual void on_alarm() = 0;
  virtual void on_cut() = 0;
  // When a client that stays silent is dropped. Never, while it is the client that waits.
  virtual std::chrono::steady_clock::time_point end_of_patience() const = 0;
  // The server is closing: finish what has begun, and take no more.
  virtual void wind_down() = 0;
};

}  // namespace cattery::http
