#pragma once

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
  State state = State::draining;
  std::vector<Mend> repairs;
  // A leak has one of these: the steps from a root to its loader, or why they are not known.
  std::vector<std::string> path;
  std::string why_no_path;
};

}  // namespace cattery::unload
