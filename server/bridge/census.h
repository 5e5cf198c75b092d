#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "loaders/delegation/policy.h"

namespace cattery::bridge {

// The classes that a server has loaded, with all that another process needs to load them again.
struct Census {
  struct Loader {
    int parent = -1;  // An earlier one's position.
    bool sees_only_api = false;
    delegation::Policy policy;
    std::vector<std::string> locations;
    std::vector<std::string> classes;
  };

  std::vector<std::string> system;  // Of the JDK and boot.jar.
  std::vector<Loader> loaders;
  std::set<std::uint32_t> marks;  // One for each class, which changes with its bytes.
};

// Of this process. No code of an app runs.
Census take_census();
// The scan_file_name() of each jar that a loader has open.
std::set<std::string> scans_in_use();

std::string to_text(const Census& census);
// Starts a JVM with `options`, loads and links the classes of the census in `text` without
// initialising them, and has the JVM end the process. Throws std::exception.
[[noreturn]] void replay_census(const std::string& text, const std::string& libjvm,
                                const std::vector<std::string>& options);

}  // namespace cattery::bridge
