#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>

namespace cattery::http {

// Whose a call is, such as one app's. Owners share the workers fairly.
using Owner = std::uint32_t;

// Remembers whether one kind of call has been slow lately. Any thread may use it; an update lost to
// a race costs one call on the wrong thread, which is still correct.
class Pace {
 public:
  Owner owner = 0;  // Set before its first call.

  bool slow() const { return score_.load(std::memory_order_relaxed) > kPenalty; }

  void record(bool was_slow) {
    const int score = score_.load(std::memory_order_relaxed);
    const int next = was_slow ? std::min(score + kPenalty, 3 * kPenalty) : std::max(score - 1, 0);
    if (next != score) score_.store(static_cast<std::uint8_t>(next), std::memory_order_relaxed);
  }

 private:
  // One slow call is not enough: a collection or the kernel's scheduler can delay any call.
  static constexpr int kPenalty = 4;
  std::atomic<std::uint8_t> score_ = 0;
};

}  // namespace cattery::http
