#pragma once

#include <chrono>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "loaders/delegation/explain.h"

namespace cattery::bridge {

struct ClassEvent {
  enum class Kind {
    load,     // The app's loader answered, or a class was defined in it or beneath it.
    miss,     // No step had the class.
    failure,  // A step threw.
    unload,
  };

  Kind kind = Kind::load;
  std::chrono::system_clock::time_point time = std::chrono::system_clock::now();
  int generation = 0;
  std::string name;
  std::optional<delegation::Step> step;  // None for a class that nobody asked the loader for.
  delegation::Place place;
  std::optional<std::chrono::microseconds> duration;  // With the loads that it caused.
};

// Follows the classes of one app, through all its generations, for as long as it lives. It pins no
// loader, and those who load classes never wait for its reader. For one thread.
class ClassTrace {
 public:
  struct Batch {
    std::vector<ClassEvent> events;
    std::size_t dropped = 0;  // Came after these, and found no room.
  };

  explicit ClassTrace(const std::string& app);
  ~ClassTrace();

  // What has happened since the last call.
  Batch take();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace cattery::bridge
