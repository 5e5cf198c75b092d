#pragma once

#include <jvmti.h>

#include <span>
#include <string_view>
#include <vector>

#include "server/core/object.h"

namespace cattery::core {

// JVMTI, for any thread. The JVM must be running.
jvmtiEnv* jvmti();
// Another environment, with tags and capabilities of its own. The caller disposes of it.
jvmtiEnv* new_jvmti();

// Throws std::runtime_error unless `result`, of the JVMTI function `name`, is success.
void require(jvmtiError result, std::string_view name);

// Memory that a JVMTI function hands out.
template <typename T>
class Allocated {
 public:
  Allocated() = default;
  Allocated(const Allocated&) = delete;
  ~Allocated() { tools_->Deallocate(reinterpret_cast<unsigned char*>(memory_)); }

  T** out() { return &memory_; }
  T* get() const { return memory_; }
  std::span<T> first(jint count) const { return {memory_, static_cast<std::size_t>(count)}; }

 private:
  jvmtiEnv* tools_ = jvmti();
  T* memory_ = nullptr;
};

// Takes over the local references that a JVMTI function has just returned.
template <typename T>
std::vector<Object> adopt_all(const Allocated<T>& references, jint count) {
  JNIEnv* env = attach();
  env->EnsureLocalCapacity(count);  // -Xcheck:jni counts them.
  std::vector<Object> objects;
  objects.reserve(count);
  for (T reference : references.first(count)) objects.push_back(Object::adopt(reference));
  return objects;
}

}  // namespace cattery::core
