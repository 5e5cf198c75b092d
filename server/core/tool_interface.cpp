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

// A frame of its own gives the room of so many local references back. Otherwise -Xcheck:jni would
// walk all of that at each of this thread's later calls.
std::vector<Object> listed_by(std::string_view name,
                              const std::function<jvmtiError(jint*, jobject**)>& call) {
  JNIEnv* env = attach();
  if (env->PushLocalFrame(0) != JNI_OK) throw std::bad_alloc();
  const auto pop = [](JNIEnv* own) { own->PopLocalFrame(nullptr); };
  const std::unique_ptr<JNIEnv, decltype(pop)> frame(env, pop);
  jint count = 0;
  Allocated<jobject> references;
  require(call(&count, references.out()), name);
  env->EnsureLocalCapacity(count);  // -Xcheck:jni counts them.
  std::vector<Object> objects;
  objects.reserve(count);
  for (jobject reference : references.first(count)) objects.push_back(Object::adopt(reference));
  return objects;
}

std::vector<Object> loaded_classes() {
  return listed_by("GetLoadedClasses", [](jint* count, jobject** classes) {
    return jvmti()->GetLoadedClasses(count, reinterpret_cast<jclass**>(classes));
  });
}

}  // namespace cattery::core
