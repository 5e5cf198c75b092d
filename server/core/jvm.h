#pragma once

#include <jni.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

// The process's one JVM.
namespace cattery::core {

// The libjvm of `java_home`, or else of JAVA_HOME, or else of the `java` on PATH. Throws
// std::runtime_error with the paths that it tried.
std::filesystem::path find_libjvm(const std::optional<std::filesystem::path>& java_home);

// Starts the JVM, once. Throws std::runtime_error.
void boot(const std::filesystem::path& libjvm, const std::vector<std::string>& options);

std::optional<std::string> system_property(JNIEnv* env, const std::string& name);

}  // namespace cattery::core
