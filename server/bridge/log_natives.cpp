#include "server/bridge/log_natives.h"

#include "server/core/calls.h"
#include "server/core/values.h"
#include "server/log/log.h"
#include "server/log/output.h"

namespace cattery::bridge {
namespace {

void write_log_entry(JNIEnv* env, jclass, jint level, jstring app, jstring text) {
  core::guarded(env, [&] {
    constexpr jint kSevere = 1000;
    constexpr jint kWarning = 900;
    log::write(level >= kSevere    ? log::Level::error
               : level >= kWarning ? log::Level::warning
                                   : log::Level::info,
               core::from_java_string(env, text), {core::from_java_string(env, app)});
  });
}

void write_printed(JNIEnv* env, jclass, jboolean is_error, jstring app, jbyteArray bytes) {
  core::guarded(env, [&] {
    log::print(core::from_java_string(env, app), is_error ? log::Stream::error : log::Stream::out,
               core::from_java_bytes(env, bytes));
  });
}

}  // namespace

void bind_log_natives(JNIEnv* env) {
  core::register_natives(env, core::find_class(env, "cattery/loader/ServerLog").get(),
                         {{"write", "(ILjava/lang/String;Ljava/lang/String;)V", write_log_entry},
                          {"print", "(ZLjava/lang/String;[B)V", write_printed}});
}

void capture_output(JNIEnv* env) {
  const auto type = core::find_class(env, "cattery/loader/NamedOutput");
  env->CallStaticVoidMethod(type.get(), core::static_method(env, type.get(), "install", "()V"));
  core::check(env);
}

}  // namespace cattery::bridge
