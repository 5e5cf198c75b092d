#include "server/bridge/jdbc_drivers.h"

#include "server/bridge/loader_java.h"
#include "server/core/calls.h"

namespace cattery::bridge {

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

}  // namespace cattery::bridge
