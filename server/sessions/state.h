#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <string>

namespace cattery::sessions {

// A session attribute in Java's serial form.
struct Value {
  std::string bytes;  // Empty for one that was removed.
  // It and the attributes that it shares objects with, in one stream; null if there are none.
  std::shared_ptr<const std::string> bundle;
};

// Times are milliseconds since 1970, which a restart does not disturb.
struct State {
  std::string id;
  std::int64_t created = 0;
  std::int64_t accessed = 0;
  std::int64_t idle_since = 0;
  std::int32_t max_idle_seconds = 0;
  std::map<std::string, Value> attributes;
  std::string stamp{};  // Names this content in Redis. Empty if it has never been there.

  bool is_due(std::int64_t now) const {
    return max_idle_seconds > 0 && idle_since <= now - std::int64_t{1000} * max_idle_seconds;
  }
};

inline std::int64_t now_millis() {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::milliseconds>(now).count();
}

}  // namespace cattery::sessions
