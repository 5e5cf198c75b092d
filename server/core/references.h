#pragma once

#include <jni.h>

#include <utility>

// The kind of a JNI reference is its type. A bare jobject is borrowed.
namespace cattery::core {

// This thread's way into the JVM, which must be running. The thread is attached, as a daemon, on
// its first call, and detached when it ends.
JNIEnv* attach();

// Deletes a global or a weak reference. A thread cannot attach while the heap is full, and then
// leaves the reference to the next that deletes one.
using Deleter = void (JNIEnv::*)(jobject);
void delete_reference(jobject reference, Deleter deleter) noexcept;

// A local reference, for the thread that made it. Our own threads never return to Java, where such
// references would be freed, and one left behind can pin an app's loader.
template <typename T = jobject>
class Local {
 public:
  Local() = default;
  Local(JNIEnv* env, jobject owned) : env_(env), object_(static_cast<T>(owned)) {}
  Local(Local&& other) noexcept : env_(other.env_), object_(other.release()) {}
  Local& operator=(Local&& other) noexcept {
    std::swap(env_, other.env_);
    std::swap(object_, other.object_);
    return *this;
  }
  ~Local() {
    if (object_) env_->DeleteLocalRef(object_);
  }

  T get() const { return object_; }
  T release() { return std::exchange(object_, nullptr); }  // To return it from a native method.
  explicit operator bool() const { return object_ != nullptr; }

 private:
  JNIEnv* env_ = nullptr;
  T object_ = nullptr;
};

// Keeps an object alive, for any thread.
template <typename T = jobject>
class Global {
 public:
  Global() = default;
  Global(JNIEnv* env, T object) : object_(static_cast<T>(env->NewGlobalRef(object))) {}
  Global(Global&& other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
  Global& operator=(Global&& other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~Global() {
    if (object_) delete_reference(object_, &JNIEnv::DeleteGlobalRef);
  }

  T get() const { return object_; }
  explicit operator bool() const { return object_ != nullptr; }

 private:
  T object_ = nullptr;
};

// Follows an object without keeping it alive, for any thread.
template <typename T = jobject>
class Weak {
 public:
  Weak() = default;
  Weak(JNIEnv* env, T object) : object_(env->NewWeakGlobalRef(object)) {}
  Weak(Weak&& other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
  Weak& operator=(Weak&& other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~Weak() {
    if (object_) delete_reference(object_, &JNIEnv::DeleteWeakGlobalRef);
  }

  bool collected(JNIEnv* env) const { return env->IsSameObject(object_, nullptr); }
  // Empty once the object has been collected.
  Local<T> lock(JNIEnv* env) const { return {env, env->NewLocalRef(object_)}; }

 private:
  jweak object_ = nullptr;
};

}  // namespace cattery::core
