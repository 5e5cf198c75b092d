#include "server/bridge/host.h"

#include <fmt/core.h>

#include <algorithm>

#include "loaders/delegation/routes.h"
#include "server/bridge/app_loader.h"
#include "server/bridge/log_natives.h"
#include "server/bridge/running_jdk.h"
#include "server/bridge/servlet_app.h"
#include "server/bridge/shared_naming.h"
#include "server/bridge/usage.h"
#include "server/core/exit.h"
#include "server/core/jvm.h"
#include "server/core/loader_handle.h"
#include "server/log/output.h"

namespace cattery::bridge {

std::vector<std::string> Host::jvm_options(const config::Config& config,
                                           const std::filesystem::path& lib) {
  if (!std::filesystem::exists(lib / "container.jar")) {
    throw std::runtime_error(fmt::format(
        "{} lacks the server's own jars. Keep bin/ and lib/ side by side, or link to the binary.",
        lib.string()));
  }
  std::vector<std::string> options = LoaderTree::jvm_options(lib);
  const std::string home = config.home.string();
  options.push_back("-Dcatalina.base=" + home);
  options.push_back("-Dcatalina.home=" + home);
  options.push_back("-Dsun.java.command=cattery run --home " + home);  // What jps shows.
  options.emplace_back("-Xlog:jni+resolve=off");  // Or HotSpot warns of core::contain_exits().
  std::ranges::copy(opening_options(config.core), std::back_inserter(options));
  if (config.core.mode == config::Mode::interpreter) options.emplace_back("-Xint");
  for (const std::string& agent : config.core.agents) options.push_back("-javaagent:" + agent);
  std::ranges::copy(config.core.options, std::back_inserter(options));
  return options;
}

Host::Host(const config::Config& config, const std::filesystem::path& lib,
           const std::vector<std::string>& more_options) {
  std::vector<std::string> options = jvm_options(config, lib);
  options.insert(options.begin(), more_options.begin(), more_options.end());
  core::boot(core::find_libjvm(config.core.java_home), options);
  core::contain_exits();
  open_usual_packages();
  JNIEnv* env = core::attach();
  tree_ = std::make_unique<LoaderTree>(env, lib, config.defaults.loader.shared);
  start_metering(env);
  if (config.log.app_output) capture_output(env);
  ServletApp::bind(env, tree_->container());
  start_shared_naming(env, tree_->container(), tree_->shared(), config.naming);
}

Host::~Host() = default;

int Host::java_version() const { return tree_->java_version(); }

std::string Host::system_property(const std::string& name) const {
  return core::system_property(core::attach(), name).value_or("");
}

descriptor::Surroundings Host::surroundings(const config::Loader& settings) {
  return {tree_->parents(core::attach(), settings),
          [](const std::string& name) { return core::system_property(core::attach(), name); },
          [routes = delegation::Routes(settings.policy)](std::string_view path) {
            return routes.of(path) == delegation::Route::child_only;
          }};
}

void Host::exit(int code) {
  stop_shared_naming(core::attach(), tree_->container());
  log::end_lines();
  core::exit(code);
}

HostedApp::HostedApp(Host& host, AppPlan plan) : host_(host), plan_(std::move(plan)) {}

HostedApp::~HostedApp() = default;

std::vector<std::string> HostedApp::start() {
  JNIEnv* env = core::attach();
  dedicate_thread(account_of(plan_.name));
  loader_ = std::make_unique<AppLoader>(env, *host_.tree_, plan_.name, plan_.generation,
                                        plan_.index, plan_.settings.loader);
  handle_ = std::make_shared<const core::LoaderHandle>(core::Global<>(env, loader_->get()));
  loader_->start(env);
  servlets_ = std::make_unique<ServletApp>(env, plan_, loader_->get());
  return loader_->warnings();
}

void HostedApp::take_sessions() { servlets_->take_sessions(core::attach()); }

void HostedApp::serve(std::shared_ptr<http::Exchange> exchange) {
  servlets_->serve(std::move(exchange));
}

SessionCensus HostedApp::count_sessions() const {
  return servlets_->count_sessions(core::attach());
}

void HostedApp::retire(bool is_replaced) { servlets_->retire(core::attach(), is_replaced); }

void HostedApp::stop() {
  dedicate_thread(account_of(plan_.name));
  if (servlets_) servlets_->stop(core::attach());
  log::end_lines(plan_.name);
}

void HostedApp::close() {
  handle_.store(nullptr);
  loader_.reset();
  plan_.index.reset();
}

}  // namespace cattery::bridge
