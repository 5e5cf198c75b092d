#include "server/core/object.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <stdexcept>

#include "server/core/calls.h"
#include "server/core/tool_interface.h"
#include "server/core/values.h"

namespace cattery::core {
namespace {

Object look_up_class(const std::string& name) {
  JNIEnv* env = attach();
  const Object system = Object::share(find_class(env, "java/lang/ClassLoader").get())
                            .call_static("getSystemClassLoader", "()Ljava/lang/ClassLoader;");
  try {
    return system.call("loadClass", "(Ljava/lang/String;)Ljava/lang/Class;", Object::of_text(name));
  } catch (const JavaError& error) {
    if (std::string_view(error.what()).starts_with("java.lang.ClassNotFoundException")) return {};
    throw;
  }
}

}  // namespace

Object Object::adopt(jobject local) { return share(take(attach(), local).get()); }

Object Object::share(jobject borrowed) {
  Object object;
  if (!borrowed) return object;
  Global<> reference(attach(), borrowed);
  if (reference) object.reference_ = std::make_shared<const Global<>>(std::move(reference));
  return object;
}

Object Object::of_text(std::string_view text) {
  return share(to_java_string(attach(), text).get());
}

Object Object::class_named(const std::string& name) {
  static std::mutex mutex;
  static auto& known = *new std::map<std::string, Object>;
  std::unique_lock lock(mutex);
  if (const auto found = known.find(name); found != known.end()) return found->second;
  lock.unlock();
  Object type = look_up_class(name);
  lock.lock();
  known.emplace(name, type);
  return type;
}

Object Object::class_in_use(const std::string& name) {
  const Object type = class_named(name);
  jint status = 0;
  if (type)
    require(jvmti()->GetClassStatus(static_cast<jclass>(type.get()), &status), "GetClassStatus");
  return (status & JVMTI_CLASS_STATUS_INITIALIZED) != 0 ? type : Object();
}

bool Object::operator==(const Object& other) const {
  return attach()->IsSameObject(get(), other.get()) == JNI_TRUE;
}

std::int32_t Object::identity_hash() const {
  jint hash = 0;
  if (*this) require(jvmti()->GetObjectHashCode(get(), &hash), "GetObjectHashCode");
  return hash;
}

Object Object::type() const { return *this ? adopt(attach()->GetObjectClass(get())) : Object(); }

bool Object::is_a(const Object& type) const {
  return *this && type &&
         attach()->IsInstanceOf(get(), static_cast<jclass>(type.get())) == JNI_TRUE;
}

std::string Object::text() const { return from_java_string(attach(), static_cast<jstring>(get())); }

std::vector<Object> Object::elements() const {
  std::vector<Object> items;
  if (!*this) return items;
  static const Object& array_type =
      *new Object(share(find_class(attach(), "[Ljava/lang/Object;").get()));
  const Object array = is_a(array_type) ? *this : call("toArray", "()[Ljava/lang/Object;");
  JNIEnv* env = attach();
  auto* const handle = static_cast<jobjectArray>(array.get());
  for (jsize i = 0, size = env->GetArrayLength(handle); i < size; ++i) {
    if (Object item = adopt(env->GetObjectArrayElement(handle, i)))
      items.push_back(std::move(item));
  }
  return items;
}

std::string Object::class_name() const {
  if (!*this) return {};
  Allocated<char> descriptor;
  require(jvmti()->GetClassSignature(static_cast<jclass>(get()), descriptor.out(), nullptr),
          "GetClassSignature");
  std::string name = descriptor.get();
  if (name.starts_with('L')) name = name.substr(1, name.size() - 2);
  name = name.substr(0, name.find('.'));  // A hidden class's address.
  std::ranges::replace(name, '/', '.');
  return name;
}

bool Object::extends(const Object& base) const {
  return base && attach()->IsAssignableFrom(static_cast<jclass>(get()),
                                            static_cast<jclass>(base.get())) == JNI_TRUE;
}

Object Object::class_loader() const {
  jobject loader = nullptr;
  if (*this)
    require(jvmti()->GetClassLoader(static_cast<jclass>(get()), &loader), "GetClassLoader");
  return adopt(loader);
}

jvalue Object::invoke(Target target, const char* name, const char* signature,
                      const jvalue* args) const {
  jvalue result{.j = 0};
  if (!*this) return result;
  JNIEnv* env = attach();
  const Object owner = target == Target::instance ? type() : *this;
  auto* const handle = static_cast<jclass>(owner.get());
  jmethodID id = (target == Target::type ? static_method : method)(env, handle, name, signature);
  const std::string_view descriptor = signature;
  const char returns = descriptor[descriptor.find(')') + 1];

  if (target == Target::constructor) {
    result.l = env->NewObjectA(handle, id, args);
  } else if (target == Target::type && returns == 'V') {
    env->CallStaticVoidMethodA(handle, id, args);
  } else if (returns == 'L' || returns == '[') {
    result.l = target == Target::type ? env->CallStaticObjectMethodA(handle, id, args)
                                      : env->CallObjectMethodA(get(), id, args);
  } else if (target == Target::type) {
    throw std::logic_error("A static method that is called by name must not return a primitive.");
  } else if (returns == 'V') {
    env->CallVoidMethodA(get(), id, args);
  } else if (returns == 'Z') {
    result.j = env->CallBooleanMethodA(get(), id, args);
  } else {
    result.j = returns == 'I' ? env->CallIntMethodA(get(), id, args)
                              : env->CallLongMethodA(get(), id, args);
  }
  check(env);
  return result;
}

Synchronized::Synchronized(Object object) : object_(std::move(object)) {
  if (object_) attach()->MonitorEnter(object_.get());
}

Synchronized::~Synchronized() {
  if (object_) attach()->MonitorExit(object_.get());
}

}  // namespace cattery::core
