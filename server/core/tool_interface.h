#pragma once

#include <jvmti.h>

#include <string_view>

namespace cattery::core {

// JVMTI, for any thread. The JVM must be running.
jvmtiEnv* jvmti();

// Throws std::runtime_error unless `result`, of the JVMTI function `name`, is success.
void require(jvmtiError result, std::string_view name);

}  // namespace cattery::core
