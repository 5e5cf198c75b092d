#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <numeric>

namespace cattery::http {

// Counts requests, such as one app's. Any thread may use it.
class Traffic {
 public:
  // The upper bounds of the latency histogram, in microseconds.
  static constexpr std::array<std::int64_t, 15> kBounds{
      250,     1'000,   2'500,     5'000,     10'000,    25'000,     50'000,    100'000,
      250'000, 500'000, 1'000'000, 2'500'000, 5'000'000, 10'000'000, 30'000'000};

  struct Counts {
    std::array<std::uint64_t, kBounds.size() + 1> by_latency{};  // The last is beyond all bounds.
    std::chrono::nanoseconds time{};
    std::uint64_t errors = 0;         // A 5xx, or a response that the server broke off.
    std::uint64_t client_errors = 0;  // A 4xx.

    std::uint64_t requests() const { return std::reduce(by_latency.begin(), by_latency.end()); }
  };

  void add(int status, bool broke_off, std::chrono::nanoseconds time) {
    const auto micros = std::chrono::ceil<std::chrono::microseconds>(time).count();
    ++by_latency_[std::ranges::lower_bound(kBounds, micros) - kBounds.begin()];
    nanos_ += time.count();
    if (broke_off || status >= 500) {
      ++errors_;
    } else if (status >= 400) {
      ++client_errors_;
    }
  }

  Counts counts() const {
    Counts counts{.time = std::chrono::nanoseconds(nanos_),
                  .errors = errors_,
                  .client_errors = client_errors_};
    std::ranges::copy(by_latency_, counts.by_latency.begin());
    return counts;
  }

 private:
  std::atomic<std::int64_t> nanos_ = 0;
  std::array<std::atomic<std::uint64_t>, kBounds.size() + 1> by_latency_{};
  std::atomic<std::uint64_t> errors_ = 0;
  std::atomic<std::uint64_t> client_errors_ = 0;
};

}  // namespace cattery::http
