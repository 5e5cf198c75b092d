#pragma once

#include <jni.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "server/core/find_libjvm.h"

// The process's one JVM.
namespace cattery::core {

// Starts the JVM, once. Throws std::runtime_error.
void boot(const std::filesystem::path& libjvm, const std::vector<std::string>& options);

std::optional<std::string> system_property(JNIEnv* env, const std::string& name);

}  // namespace cattery::core
