#include "server/core/find_libjvm.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>
#include <sstream>
#include <stdexcept>

namespace cattery::core {
namespace {

namespace fs = std::filesystem;

struct Candidate {
  fs::path home;
  std::string_view named_by;
};

std::optional<fs::path> home_of_java_on_path() {
  const char* path = std::getenv("PATH");
  std::istringstream folders(path ? path : "");
  for (std::string folder; std::getline(folders, folder, ':');) {
    const fs::path java = fs::path(folder) / "java";
    if (::access(java.c_str(), X_OK) == 0) return fs::canonical(java).parent_path().parent_path();
  }
  return std::nullopt;
}

// A JDK that the config names is the only one tried: running on another would be a surprise.
std::vector<Candidate> candidates(const std::optional<fs::path>& configured) {
  if (configured) return {{*configured, "core.java_home"}};
  std::vector<Candidate> found;
  if (const char* home = std::getenv("JAVA_HOME"); home && *home) {
    found.push_back({home, "JAVA_HOME"});
  }
  if (auto home = home_of_java_on_path()) found.push_back({*home, "the java on PATH"});
  return found;
}

}  // namespace

fs::path find_libjvm(const std::optional<fs::path>& java_home) {
  std::string tried;
  for (const auto& [home, named_by] : candidates(java_home)) {
    fs::path library = home / "lib/server/libjvm.so";
    if (::access(library.c_str(), R_OK) == 0) return library;
    tried += fmt::format("\nTried {}, from {}.", library.string(), named_by);
  }
  if (tried.empty()) tried = "\nJAVA_HOME is not set, and there is no java on PATH.";
  throw std::runtime_error(fmt::format(
      "No JVM was found. Install Java 17 or later, or point core.java_home at it.{}", tried));
}

}  // namespace cattery::core
