#pragma once

#include <atomic>
#include <chrono>
#include <memory>
#include <mutex>
#include <stdexcept>
#include <string>
#include <vector>

#include "server/config/config.h"

struct redisContext;

namespace cattery::redis {

// Redis did not do what it was asked, or did not say so in time. The log has the cause.
class Unavailable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A command with its arguments, or an answer's strings and numbers.
using Words = std::vector<std::string>;

// Talks to one Redis or Valkey, on as many connections as there are callers. Any thread may use it.
class Client {
 public:
  // Connects when it is first asked something.
  Client(config::Redis address, std::chrono::milliseconds timeout);

  // Waits for the answer, which is empty for nil. Throws Unavailable. Once Redis has been silent,
  // one caller at a time tries again, and the others fail at once.
  Words call(const Words& command);

  // Whether the last call succeeded.
  bool is_working() const { return !is_failing_; }

 private:
  using Clock = std::chrono::steady_clock;
  using Connection = std::shared_ptr<redisContext>;

  Connection take_idle();
  Connection connect() const;
  Words call_anew(Connection& connection, const Words& command) const;
  void note_success(Connection connection);
  void note_failure(const std::string& cause, bool was_silent);

  const config::Redis address_;
  const std::chrono::milliseconds timeout_;
  std::atomic<bool> is_failing_ = false;

  std::mutex mutex_;
  std::vector<Connection> idle_;
  bool is_silent_ = false;
  Clock::time_point next_try_;  // While it is silent.
  bool owes_all_clear_ = false;
  Clock::time_point next_report_;
};

}  // namespace cattery::redis
