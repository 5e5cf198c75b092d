#pragma once

#include <filesystem>
#include <optional>

namespace cattery::core {

// The libjvm of `java_home`, or else of JAVA_HOME, or else of the `java` on PATH. Throws
// std::runtime_error with the paths that it tried.
std::filesystem::path find_libjvm(const std::optional<std::filesystem::path>& java_home);

}  // namespace cattery::core
