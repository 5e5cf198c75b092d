#pragma once

#include <atomic>
#include <chrono>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "server/deploy/app.h"
#include "server/deploy/watcher.h"

namespace cattery::deploy {

// All the apps of a home. Any thread may use it. It lasts until the process ends.
class Deployer {
 public:
  // Starts the apps in the background, side by side unless one has to come after another, and
  // follows their files. Their requests wait meanwhile.
  explicit Deployer(Services& services);

  // Whether the apps that were there at the start have started or failed, and shut_down() has not
  // been announced.
  bool ready() const { return resuming_ == 0 && !stopping_; }
  bool stopping() const { return stopping_; }

  // By name.
  std::vector<AppStatus> list() const;
  // Every app that has been asked for, deployed or not, by name.
  std::vector<App*> all() const;

  // The app of that name, which may end in a version, deployed or not. Throws Failure for a bad
  // name.
  App& app(const std::string& name);
  // Throws Failure unless it is deployed.
  App& deployed(const std::string& name) const;

  // Readiness turns false, and the apps' files are followed no more. WebSockets are closed.
  void announce_shutdown();
  // Stops every app, each before those that it comes after, and gives up on one that takes longer
  // than `limit`.
  void shut_down(std::chrono::milliseconds limit);

 private:
  void resume_in_order(const std::set<std::string>& names);
  void source_changed(const std::string& name);

  Services& services_;
  mutable std::mutex mutex_;
  std::map<std::string, std::unique_ptr<App>> apps_;
  std::atomic<int> resuming_ = 0;
  std::atomic<bool> stopping_ = false;
  std::optional<Watcher> watcher_;
};

}  // namespace cattery::deploy
