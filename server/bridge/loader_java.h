#pragma once

#include <jni.h>

#include <optional>
#include <string>
#include <vector>

#include "server/core/references.h"

// What the loaders' C++ needs of Java on every side.
namespace cattery::bridge {

// An absent element is null.
core::Local<jobjectArray> to_java_strings(JNIEnv* env,
                                          const std::vector<std::optional<std::string>>& texts);
std::vector<std::string> from_java_strings(JNIEnv* env, jobjectArray texts);

// Makes `loader` this thread's context loader for as long as it lives.
class ContextLoaderScope {
 public:
  ContextLoaderScope(JNIEnv* env, jobject loader);
  ContextLoaderScope(const ContextLoaderScope&) = delete;
  ~ContextLoaderScope();

 private:
  JNIEnv* env_;
  jmethodID set_loader_ = nullptr;
  core::Local<> thread_;
  core::Local<> previous_;
};

}  // namespace cattery::bridge
