#include "server/core/tool_interface.h"

#include <fmt/core.h>

#include <stdexcept>

namespace cattery::core {

jvmtiEnv* new_jvmti() {
  JavaVM* vm = nullptr;
  attach()->GetJavaVM(&vm);
  jvmtiEnv* tools = nullptr;
  if (vm->GetEnv(reinterpret_cast<void**>(&tools), JVMTI_VERSION_11) != JNI_OK) {
    throw std::runtime_error("This JVM was built without JVMTI.");
  }
  return tools;
}

jvmtiEnv* jvmti() {
  attach();  // JVMTI serves attached threads only.
  static jvmtiEnv* const tools = new_jvmti();
  return tools;
}

void require(jvmtiError result, std::string_view name) {
  if (result == JVMTI_ERROR_NONE) return;
  throw std::runtime_error(
      fmt::format("JVMTI's {} failed with {}.", name, static_cast<int>(result)));
}

}  // namespace cattery::core
