#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <string>

// What the JVM and its apps use, for code that knows no JNI. Any thread may ask, and none of an
// app's code runs.
namespace cattery::bridge {

// Of all the generations of an app, since the server started.
struct AppUsage {
  std::chrono::nanoseconds cpu{};
  std::optional<std::int64_t> allocated_bytes;  // Nothing if this JVM does not tell.
  int threads = 0;                              // Its own that are alive.
};

// By the name of each app that has had a generation.
std::map<std::string, AppUsage> usage_of_apps();

struct JvmFigures {
  struct Memory {
    std::int64_t used = 0;
    std::int64_t committed = 0;
    std::int64_t max = 0;  // -1 for none.
  };
  struct Collections {
    std::int64_t count = 0;
    std::chrono::milliseconds time{};
  };

  std::map<std::string, Memory> areas;  // "heap" and "nonheap".
  std::map<std::string, Memory> pools;  // Such as "Metaspace".
  std::map<std::string, Collections> collectors;
  std::int64_t threads = 0;
  std::int64_t classes = 0;
  std::int64_t unloaded_classes = 0;
  std::chrono::milliseconds started{};  // Since 1970.
};

JvmFigures jvm_figures();

}  // namespace cattery::bridge
