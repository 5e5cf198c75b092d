#include "server/bridge/jdbc_drivers.h"

#include "server/bridge/loader_java.h"
#include "server/core/calls.h"

namespace cattery::bridge {
namespace {

core::Local<> field_of(JNIEnv* env, jobject object, const char* name, const char* signature) {
  const core::Local<jclass> type(env, env->GetObjectClass(object));
  jfieldID field = env->GetFieldID(type.get(), name, signature);
  core::check(env);
  return {env, env->GetObjectField(object, field)};
}

jmethodID method_of(JNIEnv* env, jobject object, const char* name, const char* signature) {
  const core::Local<jclass> type(env, env->GetObjectClass(object));
  return core::method(env, type.get(), name, signature);
}

core::Local<> driver_registry(JNIEnv* env) {
  const auto manager = core::find_class(env, "java/sql/DriverManager");
  jfieldID field = env->GetStaticFieldID(manager.get(), "registeredDrivers",
                                         "Ljava/util/concurrent/CopyOnWriteArrayList;");
  core::check(env);
  return {env, env->GetStaticObjectField(manager.get(), field)};
}

}  // namespace

std::vector<std::string> register_shared_drivers(JNIEnv* env, jobject loader) {
  const ContextLoaderScope scope(env, loader);
  const auto drivers = core::find_class(env, "cattery/loader/Drivers");
  jmethodID initialise = core::static_method(env, drivers.get(), "initialise",
                                             "(Ljava/lang/ClassLoader;)[Ljava/lang/String;");
  const auto failures =
      core::take<jobjectArray>(env, env->CallStaticObjectMethod(drivers.get(), initialise, loader));
  env->CallStaticVoidMethod(drivers.get(),
                            core::static_method(env, drivers.get(), "spendTheSearch", "()V"));
  core::check(env);
  return from_java_strings(env, failures.get());
}

// DriverManager's own methods show a caller only the drivers that the caller's loader can see, and
// initialise classes in finding that out. So this goes to its list.
void deregister_app_drivers(JNIEnv* env, jobject loader) {
  const auto registry = driver_registry(env);
  jmethodID owns = method_of(env, loader, "owns", "(Ljava/lang/Object;)Z");
  jmethodID remove = method_of(env, registry.get(), "remove", "(Ljava/lang/Object;)Z");
  jmethodID to_array = method_of(env, registry.get(), "toArray", "()[Ljava/lang/Object;");
  const auto all = core::take<jobjectArray>(env, env->CallObjectMethod(registry.get(), to_array));

  std::vector<core::Global<>> actions;
  for (jsize i = 0, count = env->GetArrayLength(all.get()); i < count; ++i) {
    const auto info = core::take(env, env->GetObjectArrayElement(all.get(), i));
    const auto driver = field_of(env, info.get(), "driver", "Ljava/sql/Driver;");
    const bool own = env->CallBooleanMethod(loader, owns, driver.get());
    core::check(env);
    if (!own) continue;
    env->CallBooleanMethod(registry.get(), remove, info.get());
    core::check(env);
    if (const auto action = field_of(env, info.get(), "da", "Ljava/sql/DriverAction;")) {
      actions.emplace_back(env, action.get());
    }
  }
  // Last, so that one that throws leaves no driver behind.
  for (const auto& action : actions) {
    env->CallVoidMethod(action.get(), method_of(env, action.get(), "deregister", "()V"));
    core::check(env);
  }
}

}  // namespace cattery::bridge
