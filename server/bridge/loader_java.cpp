#include "server/bridge/loader_java.h"

#include "server/core/calls.h"
#include "server/core/values.h"

namespace cattery::bridge {

core::Local<jobjectArray> to_java_strings(JNIEnv* env,
                                          const std::vector<std::optional<std::string>>& texts) {
  static const auto* const string_class =
      new core::Global<jclass>(env, core::find_class(env, "java/lang/String").get());
  const auto count = static_cast<jsize>(texts.size());
  auto array =
      core::take<jobjectArray>(env, env->NewObjectArray(count, string_class->get(), nullptr));
  for (jsize i = 0; i < count; ++i) {
    if (!texts[i]) continue;
    env->SetObjectArrayElement(array.get(), i, core::to_java_string(env, *texts[i]).get());
    core::check(env);
  }
  return array;
}

std::vector<std::string> from_java_strings(JNIEnv* env, jobjectArray texts) {
  std::vector<std::string> result;
  for (jsize i = 0, count = env->GetArrayLength(texts); i < count; ++i) {
    const auto text = core::take<jstring>(env, env->GetObjectArrayElement(texts, i));
    result.push_back(core::from_java_string(env, text.get()));
  }
  return result;
}

ContextLoaderScope::ContextLoaderScope(JNIEnv* env, jobject loader) : env_(env) {
  const auto type = core::find_class(env, "java/lang/Thread");
  jmethodID current = core::static_method(env, type.get(), "currentThread", "()Ljava/lang/Thread;");
  jmethodID get =
      core::method(env, type.get(), "getContextClassLoader", "()Ljava/lang/ClassLoader;");
  set_loader_ =
      core::method(env, type.get(), "setContextClassLoader", "(Ljava/lang/ClassLoader;)V");
  thread_ = core::take(env, env->CallStaticObjectMethod(type.get(), current));
  previous_ = core::take(env, env->CallObjectMethod(thread_.get(), get));
  env->CallVoidMethod(thread_.get(), set_loader_, loader);
  core::check(env);
}

ContextLoaderScope::~ContextLoaderScope() {
  env_->CallVoidMethod(thread_.get(), set_loader_, previous_.get());
  env_->ExceptionClear();
}

}  // namespace cattery::bridge
