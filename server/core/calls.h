#pragma once

#include <jni.h>

#include <exception>
#include <initializer_list>
#include <stdexcept>
#include <string>
#include <type_traits>

#include "server/core/references.h"

// Calls between C++ and Java, and what becomes of exceptions on the way.
namespace cattery::core {

// A Java exception as text, since holding the object could pin a loader. what() is the exception
// and its causes, a line each.
class JavaError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Throws JavaError if a Java exception is pending, and clears it.
void check(JNIEnv* env);

// Each of these throws JavaError for what it cannot find. Class names have slashes.
Local<jclass> find_class(JNIEnv* env, const char* name);  // In the JDK or boot.jar.
Local<jclass> load_class(JNIEnv* env, jobject loader, const char* name);
jmethodID method(JNIEnv* env, jclass type, const char* name, const char* signature);
jmethodID static_method(JNIEnv* env, jclass type, const char* name, const char* signature);

// Takes the result of a JNI call, then checks: `take(env, env->CallObjectMethod(...))`.
template <typename T = jobject>
Local<T> take(JNIEnv* env, jobject result) {
  Local<T> owned(env, result);
  check(env);
  return owned;
}

struct NativeMethod {
  template <typename Function>
  NativeMethod(const char* name, const char* signature, Function* function)
      : entry{const_cast<char*>(name), const_cast<char*>(signature),
              reinterpret_cast<void*>(function)} {}
  JNINativeMethod entry;
};

void register_natives(JNIEnv* env, jclass type, std::initializer_list<NativeMethod> methods);

// Thrown inside guarded() to raise a Java exception of the given class, such as
// "java/io/IOException".
class Raise : public std::runtime_error {
 public:
  Raise(const char* java_class, const std::string& message)
      : std::runtime_error(message), java_class_(java_class) {}
  const char* java_class() const { return java_class_; }

 private:
  const char* java_class_;
};

// Inside guarded(): if a Java exception is pending, unwinds and lets the Java caller have it as it
// is.
void propagate(JNIEnv* env);

// Makes the C++ exception that is being handled a pending Java one.
void raise_current(JNIEnv* env) noexcept;

// The body of every native method, so that no C++ exception reaches a Java frame. Raise becomes its
// class, std::bad_alloc an OutOfMemoryError and any other an IllegalStateException.
template <typename Body>
auto guarded(JNIEnv* env, Body&& body) noexcept -> std::invoke_result_t<Body> {
  try {
    return body();
  } catch (...) {
    raise_current(env);
    return std::invoke_result_t<Body>();
  }
}

}  // namespace cattery::core
