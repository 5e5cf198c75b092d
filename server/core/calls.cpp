#include "server/core/calls.h"

#include <algorithm>
#include <new>
#include <vector>

#include "server/core/values.h"

namespace cattery::core {
namespace {

constexpr int kMostCauses = 12;  // Causes can form a ring.

// Unwinds to guarded(), past a Java exception that is already pending.
struct PendingInJava {};

// Calls a method of Throwable that an app may have overridden. Empty if that throws in its turn.
Local<jobject> ask(JNIEnv* env, jobject thrown, const char* name, const char* signature) {
  const Local<jclass> type(env, env->GetObjectClass(thrown));
  jmethodID id = env->GetMethodID(type.get(), name, signature);
  Local<jobject> result(env, id ? env->CallObjectMethod(thrown, id) : nullptr);
  if (env->ExceptionCheck()) env->ExceptionClear();
  return result;
}

std::string describe(JNIEnv* env, Local<jobject> thrown) {
  std::string text;
  for (int depth = 0; thrown && depth < kMostCauses; ++depth) {
    if (depth > 0) text += "\nCaused by: ";
    const auto line = ask(env, thrown.get(), "toString", "()Ljava/lang/String;");
    text += line ? from_java_string(env, static_cast<jstring>(line.get()))
                 : "an exception that could not describe itself";
    thrown = ask(env, thrown.get(), "getCause", "()Ljava/lang/Throwable;");
  }
  return text;
}

void throw_in_java(JNIEnv* env, const char* java_class, const char* message) noexcept {
  if (env->ExceptionCheck()) return;
  try {
    // ThrowNew would need JNI's own variant of UTF-8.
    const auto type = find_class(env, java_class);
    jmethodID constructor = method(env, type.get(), "<init>", "(Ljava/lang/String;)V");
    const auto thrown = take<jthrowable>(
        env, env->NewObject(type.get(), constructor, to_java_string(env, message).get()));
    env->Throw(thrown.get());
  } catch (const std::exception&) {
    const Local<jclass> type(env, env->FindClass("java/lang/InternalError"));
    if (type) env->ThrowNew(type.get(), java_class);
  }
}

}  // namespace

void check(JNIEnv* env) {
  if (!env->ExceptionCheck()) return;
  Local<jobject> thrown(env, env->ExceptionOccurred());
  env->ExceptionClear();
  throw JavaError(describe(env, std::move(thrown)));
}

Local<jclass> find_class(JNIEnv* env, const char* name) {
  return take<jclass>(env, env->FindClass(name));
}

Local<jclass> load_class(JNIEnv* env, jobject loader, const char* name) {
  std::string binary_name = name;
  std::ranges::replace(binary_name, '/', '.');
  const auto type = find_class(env, "java/lang/ClassLoader");
  jmethodID load = method(env, type.get(), "loadClass", "(Ljava/lang/String;)Ljava/lang/Class;");
  return take<jclass>(env,
                      env->CallObjectMethod(loader, load, to_java_string(env, binary_name).get()));
}

jmethodID method(JNIEnv* env, jclass type, const char* name, const char* signature) {
  jmethodID id = env->GetMethodID(type, name, signature);
  check(env);
  return id;
}

jmethodID static_method(JNIEnv* env, jclass type, const char* name, const char* signature) {
  jmethodID id = env->GetStaticMethodID(type, name, signature);
  check(env);
  return id;
}

void register_natives(JNIEnv* env, jclass type, std::initializer_list<NativeMethod> methods) {
  std::vector<JNINativeMethod> entries;
  for (const NativeMethod& native : methods) entries.push_back(native.entry);
  env->RegisterNatives(type, entries.data(), static_cast<jint>(entries.size()));
  check(env);
}

void propagate(JNIEnv* env) {
  if (env->ExceptionCheck()) throw PendingInJava{};
}

void raise_current(JNIEnv* env) noexcept {
  try {
    throw;
  } catch (const PendingInJava&) {
    return;
  } catch (const Raise& raise) {
    throw_in_java(env, raise.java_class(), raise.what());
  } catch (const std::bad_alloc&) {
    throw_in_java(env, "java/lang/OutOfMemoryError", "The server is out of native memory.");
  } catch (const std::exception& error) {
    throw_in_java(env, "java/lang/IllegalStateException", error.what());
  }
}

}  // namespace cattery::core
