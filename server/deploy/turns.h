#pragma once

#include <condition_variable>
#include <cstdint>
#include <mutex>

namespace cattery::deploy {

// A mutex that is handed out in the order of asking, so that the last of several waiting changes
// is the one that stays.
class Turns {
 public:
  void lock() {
    std::unique_lock lock(mutex_);
    const std::uint64_t mine = asked_++;
    ended_.wait(lock, [&] { return done_ == mine; });
  }

  void unlock() {
    const std::lock_guard lock(mutex_);
    ++done_;
    ended_.notify_all();
  }

 private:
  std::mutex mutex_;
  std::condition_variable ended_;
  std::uint64_t asked_ = 0;
  std::uint64_t done_ = 0;
};

}  // namespace cattery::deploy
