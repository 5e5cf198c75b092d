#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

namespace cattery::unload {

enum class State {
  draining,  // It is finishing its requests.
  stopped,   // Its loader has yet to be collected.
  unloaded,
  leaked,
};

// One thing that a repair did.
struct Mend {
  std::string repair;
  std::string detail;

  bool operator==(const Mend&) const = default;
};

// A generation that serves no more.
struct Retired {
  std::string app;
  int generation = 0;
  std::string version{};
  std::optional<std::chrono::system_clock::time_point> started_at{};  // Nothing if it never served.
  std::chrono::system_clock::time_point retired_at = std::chrono::system_clock::now();
  State state = State::draining;
  std::vector<Mend> repairs{};
  // A leak has one of these: the steps from a root to its loader, or why they are not known.
  std::vector<std::string> path{};
  std::string why_no_path{};
};

}  // namespace cattery::unload
