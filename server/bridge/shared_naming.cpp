#include "server/bridge/shared_naming.h"

#include <stdexcept>

#include "server/config/json.h"
#include "server/core/calls.h"
#include "server/core/values.h"
#include "server/log/log.h"

namespace cattery::bridge {
namespace {

constexpr const char* kNamingClass = "cattery/servlet/Naming";

}  // namespace

void start_shared_naming(JNIEnv* env, jobject container, jobject shared,
                         const config::Naming& naming) {
  if (naming == config::Naming()) return;
  const auto type = core::load_class(env, container, kNamingClass);
  jmethodID start = core::static_method(
      env, type.get(), "startShared", "(Ljava/lang/ClassLoader;Ljava/util/Map;)Ljava/lang/String;");
  const auto settings = core::to_java_tree(env, config::to_json(naming));
  const auto failure = core::take<jstring>(
      env, env->CallStaticObjectMethod(type.get(), start, shared, settings.get()));
  if (failure) throw std::runtime_error(core::from_java_string(env, failure.get()));
}

void stop_shared_naming(JNIEnv* env, jobject container) {
  try {
    const auto type = core::load_class(env, container, kNamingClass);
    env->CallStaticVoidMethod(type.get(),
                              core::static_method(env, type.get(), "stopShared", "()V"));
    core::check(env);
  } catch (const core::JavaError& error) {
    log::error("The shared resources failed to close: {}", error.what());
  }
}

}  // namespace cattery::bridge
