#include "server/bridge/system_path.h"

#include <link.h>

#include <algorithm>

#include "server/bridge/loader_java.h"
#include "server/core/calls.h"
#include "server/core/values.h"

namespace cattery::bridge {
namespace {

std::vector<std::string> call_for_strings(JNIEnv* env, jclass type, const char* name) {
  jmethodID method = core::static_method(env, type, name, "()[Ljava/lang/String;");
  return from_java_strings(
      env, core::take<jobjectArray>(env, env->CallStaticObjectMethod(type, method)).get());
}

// The JVM's own list has the options from JAVA_TOOL_OPTIONS too.
bool options_extend_system_path(JNIEnv* env) {
  const auto vm = core::find_class(env, "jdk/internal/misc/VM");
  return std::ranges::any_of(
      call_for_strings(env, vm.get(), "getRuntimeArguments"), [](std::string_view option) {
        return option.starts_with("-agentpath:") || option.starts_with("-Xbootclasspath/a:") ||
               (option.starts_with("-agentlib:") && !option.starts_with("-agentlib:jdwp"));
      });
}

// The JVM loads this library for the first Java agent, be it given at start or attached later.
bool java_agent_is_present() {
  const auto is_agent_support = [](dl_phdr_info* library, std::size_t, void*) -> int {
    return std::string_view(library->dlpi_name).ends_with("/libinstrument.so");
  };
  return dl_iterate_phdr(is_agent_support, nullptr) != 0;
}

constexpr const char* kFindsClass = "(Ljava/lang/String;)Ljava/lang/Class;";

}  // namespace

SystemPath::SystemPath(JNIEnv* env)
    : type_(env, core::find_class(env, "cattery/loader/SystemPath").get()),
      from_module_(core::static_method(env, type_.get(), "fromModule", kFindsClass)),
      from_loader_(core::static_method(env, type_.get(), "fromLoader", kFindsClass)),
      extended_(options_extend_system_path(env)) {
  java_version_ = env->CallStaticIntMethod(
      type_.get(), core::static_method(env, type_.get(), "javaVersion", "()I"));
  core::check(env);
  for (std::string& name : call_for_strings(env, type_.get(), "packages")) {
    packages_.insert(std::move(name));
  }
}

jobject SystemPath::find(JNIEnv* env, std::string_view name, jstring java_name,
                         bool with_ours) const {
  if (is_in_jdk_package(name)) {
    return env->CallStaticObjectMethod(type_.get(), from_module_, java_name);
  }
  const bool ask = name.starts_with("cattery.loader.") ? with_ours : may_be_extended();
  return ask ? env->CallStaticObjectMethod(type_.get(), from_loader_, java_name) : nullptr;
}

std::vector<std::string> SystemPath::locate(JNIEnv* env, const std::string& path,
                                            const std::string& class_name) const {
  jmethodID locate = core::static_method(
      env, type_.get(), "locate", "(Ljava/lang/String;Ljava/lang/String;)[Ljava/lang/String;");
  const auto found = core::take<jobjectArray>(
      env, env->CallStaticObjectMethod(type_.get(), locate, core::to_java_string(env, path).get(),
                                       core::to_java_string(env, class_name).get()));
  std::vector<std::string> urls = from_java_strings(env, found.get());
  if (is_in_jdk_package(class_name)) {
    std::erase_if(urls, [](const std::string& url) { return !url.starts_with("jrt:"); });
  }
  return urls;
}

bool SystemPath::is_in_jdk_package(std::string_view name) const {
  const std::size_t dot = name.rfind('.');
  return dot != std::string_view::npos && packages_.contains(std::string(name.substr(0, dot)));
}

bool SystemPath::may_be_extended() const {
  if (!extended_ && java_agent_is_present()) extended_ = true;
  return extended_;
}

}  // namespace cattery::bridge
