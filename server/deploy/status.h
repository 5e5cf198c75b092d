#pragma once

#include <chrono>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "server/http/traffic.h"

namespace cattery::deploy {

class Findings;

enum class AppState { starting, serving, stopped, failed };

// How a generation came up.
struct Start {
  int generation = 0;   // 0 before the first.
  std::string version;  // What follows "##" in the name of its WAR or folder.
  std::chrono::system_clock::time_point at;
  std::chrono::milliseconds unpacking{};
  std::chrono::milliseconds scanning{};
  std::chrono::milliseconds starting{};
  std::string converted;              // Why and how it was converted from javax.servlet, if it was.
  std::filesystem::path live_folder;  // The user's own, if it is served in place.
  std::vector<std::string> warnings;
  std::shared_ptr<const Findings> findings;  // Of its link check; null if it has none.
};

// A class whose methods have been swapped.
struct Patched {
  std::string name;
  std::chrono::system_clock::time_point at;
};

struct AppStatus {
  std::string name;
  std::string path;  // "/" for ROOT.
  AppState state = AppState::starting;
  Start start;                   // Of the generation that serves, or last did.
  std::vector<Patched> patches;  // Of the generation that serves.
  std::string error;             // Why the last change failed, if it did.
  http::Traffic::Counts traffic;
};

}  // namespace cattery::deploy
