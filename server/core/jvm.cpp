#include "server/core/jvm.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <pthread.h>

#include <array>
#include <atomic>
#include <cstdlib>
#include <future>
#include <stdexcept>

#include "server/core/calls.h"
#include "server/core/values.h"

namespace cattery::core {
namespace {

constexpr int kOldestJava = 17;

JavaVM* the_vm = nullptr;

// A thread's attachment to the JVM.
class Attachment {
 public:
  Attachment() {
    if (the_vm->GetEnv(reinterpret_cast<void**>(&env_), JNI_VERSION_10) == JNI_OK) return;

    static std::atomic<int> count = 0;
    std::array<char, 16> native_name{};
    pthread_getname_np(pthread_self(), native_name.data(), native_name.size());
    std::string name = fmt::format("{}-{}", native_name.data(), ++count);
    JavaVMAttachArgs arguments{JNI_VERSION_10, name.data(), nullptr};
    if (the_vm->AttachCurrentThreadAsDaemon(reinterpret_cast<void**>(&env_), &arguments) !=
        JNI_OK) {
      throw std::runtime_error("The JVM has no room for another thread.");
    }
    ours_ = true;
  }
  Attachment(const Attachment&) = delete;
  ~Attachment() {
    if (ours_) the_vm->DetachCurrentThread();
  }

  JNIEnv* env() const { return env_; }

 private:
  JNIEnv* env_ = nullptr;
  bool ours_ = false;  // The JVM detaches the threads that it started.
};

// The JVM would call exit(), whose destructors would run under the feet of our other threads.
void JNICALL leave(jint code) {
  std::fflush(nullptr);
  std::_Exit(code);
}

void create(const std::filesystem::path& libjvm, std::vector<std::string> options) {
  void* library = ::dlopen(libjvm.c_str(), RTLD_NOW | RTLD_GLOBAL);
  void* entry = library ? ::dlsym(library, "JNI_CreateJavaVM") : nullptr;
  if (!entry) throw std::runtime_error(fmt::format("The JVM cannot be loaded: {}", ::dlerror()));

  std::string exit_hook = "exit";
  std::vector<JavaVMOption> list{{exit_hook.data(), reinterpret_cast<void*>(&leave)}};
  for (std::string& option : options) list.push_back({option.data(), nullptr});
  JavaVMInitArgs arguments{JNI_VERSION_10, static_cast<jint>(list.size()), list.data(), JNI_FALSE};

  JNIEnv* env = nullptr;
  const auto create_vm = reinterpret_cast<decltype(&JNI_CreateJavaVM)>(entry);
  if (create_vm(&the_vm, reinterpret_cast<void**>(&env), &arguments) != JNI_OK) {
    throw std::runtime_error(
        fmt::format("The JVM at {} did not start; its own message is above. Check core.options and "
                    "core.agents.",
                    libjvm.string()));
  }
  const std::string version = system_property(env, "java.specification.version").value();
  the_vm->DetachCurrentThread();
  if (std::stoi(version) < kOldestJava) {
    throw std::runtime_error(fmt::format("{} is Java {}. Point core.java_home at Java {} or later.",
                                         libjvm.string(), version, kOldestJava));
  }
}

}  // namespace

JNIEnv* attach() {
  thread_local const Attachment attachment;
  return attachment.env();
}

void boot(const std::filesystem::path& libjvm, const std::vector<std::string>& options) {
  // HotSpot cannot place its guard pages reliably on the process's first thread.
  std::async(std::launch::async, create, libjvm, options).get();
}

std::optional<std::string> system_property(JNIEnv* env, const std::string& name) {
  if (name.empty()) return std::nullopt;
  const auto system = find_class(env, "java/lang/System");
  jmethodID get =
      static_method(env, system.get(), "getProperty", "(Ljava/lang/String;)Ljava/lang/String;");
  const auto value = take<jstring>(
      env, env->CallStaticObjectMethod(system.get(), get, to_java_string(env, name).get()));
  if (!value) return std::nullopt;
  return from_java_string(env, value.get());
}

}  // namespace cattery::core
