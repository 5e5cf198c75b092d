#include "server/core/exit.h"

#include <dlfcn.h>

#include <chrono>
#include <cstdlib>
#include <thread>

#include "server/core/calls.h"
#include "server/core/object.h"
#include "server/log/log.h"

namespace cattery::core {
namespace {

constexpr auto kShutdownHooksTimeout = std::chrono::seconds(10);

thread_local bool may_exit = false;

// Both exit() and halt() call this before they do anything that cannot be undone.
void before_halt(JNIEnv* env, jclass) {
  guarded(env, [] {
    if (may_exit) {
      // The JDK's own method does no more than this.
      if (void* original = ::dlsym(RTLD_DEFAULT, "JVM_BeforeHalt"))
        reinterpret_cast<void (*)()>(original)();
      return;
    }
    const Object thread = Object::class_named("java.lang.Thread")
                              .call_static("currentThread", "()Ljava/lang/Thread;");
    const std::string loader =
        thread.field("contextClassLoader").call("getName", "()Ljava/lang/String;").text();
    log::warning("The thread \"{}\"{} tried to end the JVM. It gets a SecurityException instead.",
                 thread.field("name").text(), loader.empty() ? "" : " of " + loader);
    throw Raise("java/lang/SecurityException",
                "An app may not end the JVM, since other apps share it");
  });
}

}  // namespace

void contain_exits() {
  JNIEnv* env = attach();
  register_natives(env, find_class(env, "java/lang/Shutdown").get(),
                   {{"beforeHalt", "()V", before_halt}});
}

void exit(int code) {
  std::thread([code] {
    may_exit = true;
    Object::class_named("java.lang.System").call_static("exit", "(I)V", code);
  }).detach();
  std::this_thread::sleep_for(kShutdownHooksTimeout);
  log::warning("A JVM shutdown hook is still running after {} s; leaving without it.",
               kShutdownHooksTimeout.count());
  std::_Exit(code);
}

}  // namespace cattery::core
