#pragma once

#include <jni.h>

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "server/core/references.h"

namespace cattery::core {

// A Java object whose members are reached by name, private ones too. It is slow, and meant for work
// such as unloading. Any thread may use it, and it keeps its object alive.
//
// Whatever is asked of null gives null, 0, false or nothing. A member that does not exist throws
// std::runtime_error, and what Java throws becomes JavaError. Class names have dots.
class Object {
 public:
  Object() = default;
  // Takes over the result of a JNI call.
  static Object adopt(jobject local);
  static Object share(jobject borrowed);
  static Object of_text(std::string_view text);

  // A class of the JDK or of boot.jar, not initialised by this. Null if there is none.
  static Object class_named(const std::string& name);
  // The same, but null unless something has initialised it.
  static Object class_in_use(const std::string& name);

  jobject get() const { return reference_ ? reference_->get() : nullptr; }
  explicit operator bool() const { return reference_ != nullptr; }
  bool operator==(const Object& other) const;
  std::int32_t identity_hash() const;

  Object type() const;
  std::string type_name() const { return type().class_name(); }
  bool is_a(const Object& type) const;
  bool is_a(const std::string& type) const { return is_a(class_named(type)); }

  // Where a subclass has a field of the same name, these mean the JDK's.
  bool has(std::string_view name) const;
  Object field(std::string_view name) const;
  std::int64_t number(std::string_view name) const;  // A boolean, an int or a long.
  void set(std::string_view name, const Object& value) const;
  void set(std::string_view name, std::int64_t value) const;

  // Arguments are Object, bool, int or std::int64_t. call() is for a method that returns an object
  // or nothing, ask() for a boolean, an int or a long.
  template <typename... Args>
  Object call(const char* name, const char* signature, const Args&... args) const {
    return adopt(invoke(Target::instance, name, signature, values(args...).data()).l);
  }
  template <typename... Args>
  std::int64_t ask(const char* name, const char* signature, const Args&... args) const {
    return invoke(Target::instance, name, signature, values(args...).data()).j;
  }

  std::string text() const;  // Of a String.
  // Of an array, a Collection or a Stream, without the nulls.
  std::vector<Object> elements() const;

  // The rest is for a Class. Using a static member initialises it.

  std::string class_name() const;
  Object class_loader() const;
  bool extends(const Object& base) const;  // Or implements it, or is it. False for a null `base`.
  Object static_field(std::string_view name) const;
  void set_static(std::string_view name, const Object& value) const;

  template <typename... Args>
  Object call_static(const char* name, const char* signature, const Args&... args) const {
    return adopt(invoke(Target::type, name, signature, values(args...).data()).l);
  }
  template <typename... Args>
  Object create(const char* signature, const Args&... args) const {
    return adopt(invoke(Target::constructor, "<init>", signature, values(args...).data()).l);
  }

 private:
  enum class Target { instance, type, constructor };

  static jvalue value(const Object& object) { return {.l = object.get()}; }
  static jvalue value(bool flag) { return {.z = flag}; }
  static jvalue value(int number) { return {.i = number}; }
  static jvalue value(std::int64_t number) { return {.j = number}; }
  static jvalue value(const char*) = delete;
  template <typename... Args>
  static std::array<jvalue, sizeof...(Args) + 1> values(const Args&... args) {
    return {value(args)...};
  }

  jvalue invoke(Target target, const char* name, const char* signature, const jvalue* args) const;

  std::shared_ptr<const Global<>> reference_;
};

// Java's `synchronized`, for this thread and this scope.
class Synchronized {
 public:
  explicit Synchronized(Object object);
  Synchronized(const Synchronized&) = delete;
  ~Synchronized();

 private:
  Object object_;
};

}  // namespace cattery::core
