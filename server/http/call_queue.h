#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <deque>
#include <functional>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "server/http/pace.h"

namespace cattery::http {

// Decides which calls may run, and keeps those that have to wait. Any one owner may use all the
// workers. Each may then still run a tenth as many calls, so owners whose calls hang hold up no
// other. Only full() and empty() may be called without a lock.
class CallQueue {
 public:
  using Clock = std::chrono::steady_clock;

  struct Call {
    Owner owner = 0;
    std::function<void()> body;
    std::function<void()> turn_away;
    Clock::time_point due{};  // When it has waited too long.
  };

  // `most_waiting` is for each owner.
  CallQueue(std::size_t workers, std::size_t most_waiting);

  bool full() const { return std::cmp_greater_equal(running_.load(), workers_); }
  bool empty() const { return waiting_ == 0; }

  // Whether a new call of `owner`'s may run at once.
  bool admits(Owner owner) const;
  // Calls have begun to run, or have ended.
  void count(Owner owner, int change);

  // False, leaving `call` as it is, if too many wait already.
  bool push(Call& call);
  // One that may run now, of the owner that runs the fewest. It is not yet counted.
  std::optional<Call> pop();
  std::vector<Call> pop_overdue(Clock::time_point now);

 private:
  struct Account {
    int running = 0;  // Signed: a call may end before another thread has counted it.
    std::deque<Call> waiting;

    bool is_unused() const { return running == 0 && waiting.empty(); }
  };

  bool has_room(const Account& account) const;
  Call take_first(Account& account);

  const std::size_t workers_;
  const std::size_t reserve_;
  const std::size_t most_waiting_;
  std::atomic<int> running_ = 0;
  std::atomic<std::size_t> waiting_ = 0;
  std::unordered_map<Owner, Account> accounts_;
};

}  // namespace cattery::http
