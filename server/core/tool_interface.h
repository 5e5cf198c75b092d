#pragma once

#include <jvmti.h>

#include <functional>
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

// The objects that the JVMTI function `name` lists when `call` calls it. Throws as require() does.
std::vector<Object> listed_by(
    std::string_view name, const std::function<jvmtiError(jint* count, jobject** objects)>& call);

std::vector<Object> loaded_classes();

}  // namespace cattery::core
