#include "server/bridge/idle_host.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>

#include "loaders/classpath/index.h"
#include "loaders/delegation/routes.h"
#include "server/bridge/host.h"
#include "server/bridge/running_jdk.h"
#include "server/core/jvm.h"
#include "server/core/references.h"

namespace cattery::bridge {
namespace {

// Even a system property can start code or open a port, so only these reach the JVM.
bool decides_linkage(std::string_view option) {
  constexpr std::array kStarts{"--add-exports=",         "--add-opens=",     "--add-modules=",
                               "--add-reads=",           "--limit-modules=", "--module-path=",
                               "--upgrade-module-path=", "--patch-module=",  "--enable-preview"};
  return std::ranges::any_of(kStarts, [&](const char* start) { return option.starts_with(start); });
}

std::vector<std::string> idle_options(config::Config config, const std::filesystem::path& lib) {
  const std::vector<std::filesystem::path> jars = system_jars(config.core);
  config.core = {
      .java_home = config.core.java_home, .options = requested_options(config.core), .agents = {}};
  std::erase_if(config.core.options, std::not_fn(decides_linkage));

  std::vector<std::string> options = Host::jvm_options(config, lib);
  for (std::string& option : options) {
    if (!option.starts_with("-Djava.class.path=")) continue;
    for (const auto& jar : jars) option += ":" + jar.string();
  }
  // It leaves no file in /tmp, prints nothing among the findings, and is brief.
  options.insert(options.end(),
                 {"-XX:-UsePerfData", "-XX:+DisplayVMOutputToStderr", "-Xlog:disable",
                  "-XX:+UseSerialGC", "-Xms8m", "-Xmx512m", "-XX:TieredStopAtLevel=1"});
  return options;
}

// Before the destructors of libjvm, which would run under the feet of its threads.
void leave_at_once(int code, void*) {
  std::fflush(nullptr);
  std::_Exit(code);
}

}  // namespace

IdleHost::IdleHost(const config::Config& config, const std::filesystem::path& lib)
    : lib_(lib), requested_(requested_options(config.core)) {
  const std::vector<std::string> options = idle_options(config, lib);
  ::unsetenv("JAVA_TOOL_OPTIONS");
  ::unsetenv("_JAVA_OPTIONS");
  core::boot(core::find_libjvm(config.core.java_home), options);
  ::on_exit(leave_at_once, nullptr);
  open_usual_packages();
  jdk_ = running_jdk({.java_home = {}, .options = requested_, .agents = {}});
}

descriptor::Surroundings IdleHost::surroundings(const config::Loader& settings) {
  const auto index_of = [this](const std::vector<std::filesystem::path>& locations) {
    return indexes_
        .emplace_back(classpath::ClassPathIndex::of_locations(locations, jdk_->feature_version()))
        .get();
  };
  return {{index_of(settings.shared), index_of({lib_ / "common"})},
          [this](const std::string& name) { return property(name); },
          [routes = delegation::Routes(settings.policy)](std::string_view path) {
            return routes.of(path) == delegation::Route::child_only;
          }};
}

std::optional<std::string> IdleHost::property(const std::string& name) const {
  const std::string start = "-D" + name + "=";
  for (auto option = requested_.rbegin(); option != requested_.rend(); ++option) {
    if (option->starts_with(start)) return option->substr(start.size());
    if (*option + "=" == start) return "";
  }
  if (auto value = core::system_property(core::attach(), name)) return value;
  const char* variable = std::getenv(name.c_str());
  return variable ? std::optional<std::string>(variable) : std::nullopt;
}

}  // namespace cattery::bridge
