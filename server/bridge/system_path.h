#pragma once

#include <jni.h>

#include <atomic>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "server/core/references.h"

namespace cattery::bridge {

// The third of the five steps: the JDK, and whatever agents add to it. Any thread may use it.
class SystemPath {
 public:
  explicit SystemPath(JNIEnv* env);

  int java_version() const { return java_version_; }

  // A local reference, or null with or without a pending exception. `name` and `java_name` are the
  // same text. Our own classes on the system path are found only if `with_ours`.
  jobject find(JNIEnv* env, std::string_view name, jstring java_name, bool with_ours) const;

  // The URLs of a resource, or with a `class_name` of the files that find() could take it from.
  std::vector<std::string> locate(JNIEnv* env, const std::string& path,
                                  const std::string& class_name) const;

 private:
  bool is_in_jdk_package(std::string_view name) const;
  bool may_be_extended() const;

  core::Global<jclass> type_;
  jmethodID from_module_;
  jmethodID from_loader_;
  int java_version_ = 0;
  std::unordered_set<std::string> packages_;
  mutable std::atomic<bool> extended_ = false;
};

}  // namespace cattery::bridge
