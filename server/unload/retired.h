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

// A generation that serves no more.
struct Retired {
  std::string app;
  int generation = 0;
  State state = State::draining;
};

}  // namespace cattery::unload
