#pragma once

#include <atomic>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "server/bridge/app_plan.h"
#include "server/bridge/session_census.h"
#include "server/config/config.h"
#include "server/descriptor/assemble.h"
#include "server/http/exchange.h"

namespace cattery::core {
struct LoaderHandle;
}

// The JVM and its apps, for code that knows no JNI.
namespace cattery::bridge {

class AppLoader;
class LoaderTree;
class ServletApp;

// The running JVM. A process has one, until it ends. Any thread may use it.
class Host {
 public:
  // What the JVM is started with. Throws std::runtime_error if `lib` lacks our jars.
  static std::vector<std::string> jvm_options(const config::Config& config,
                                              const std::filesystem::path& lib);

  // `lib` holds our own jars. Throws std::runtime_error.
  Host(const config::Config& config, const std::filesystem::path& lib,
       const std::vector<std::string>& more_options);
  ~Host();

  int java_version() const;
  // Empty if it is not set.
  std::string system_property(const std::string& name) const;
  descriptor::Surroundings surroundings(const config::Loader& settings);

  // Runs the JVM's shutdown hooks and ends the process.
  [[noreturn]] void exit(int code);

 private:
  friend class HostedApp;
  std::unique_ptr<LoaderTree> tree_;
};

// What one generation has in the JVM. Its steps are taken in this order, one at a time.
class HostedApp {
 public:
  HostedApp(Host& host, AppPlan plan);
  ~HostedApp();

  // Runs the app's code on this thread, which is the app's from then on, and returns the warnings
  // about its JDBC drivers. Throws std::runtime_error; the later steps are still due then.
  std::vector<std::string> start();

  // As ServletApp::take_sessions(). Not for one that failed to start.
  void take_sessions();

  // As ServletApp::serve(), for any thread, even during the later steps.
  void serve(std::shared_ptr<http::Exchange> exchange);

  // As ServletApp::count_sessions(). Only for one that has started.
  SessionCensus count_sessions() const;

  // As ServletApp::retire(). Only for one that has started.
  void retire(bool is_replaced);

  // Runs the app's code on this thread, as start() does.
  void stop();

  // For any thread, at any step. Null before there is one, and once it is closed.
  std::shared_ptr<const core::LoaderHandle> loader() const { return handle_; }

  // Closes the loader and the app's files.
  void close();

 private:
  Host& host_;
  AppPlan plan_;
  std::unique_ptr<AppLoader> loader_;
  std::atomic<std::shared_ptr<const core::LoaderHandle>> handle_;
  std::unique_ptr<ServletApp> servlets_;
};

}  // namespace cattery::bridge
