#pragma once

#include <cstddef>
#include <cstdint>
#include <map>

namespace cattery::bridge {

// An app's sessions at one moment.
struct SessionCensus {
  std::int64_t timeout_minutes = 0;  // Of a new one.
  std::map<std::int64_t, std::size_t> by_idle_minutes;

  std::size_t total() const {
    std::size_t sum = 0;
    for (const auto& [minutes, count] : by_idle_minutes) sum += count;
    return sum;
  }
};

}  // namespace cattery::bridge
