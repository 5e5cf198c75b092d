#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <map>
#include <string>

#include "server/deploy/places.h"
#include "server/http/open_file.h"

namespace cattery::deploy {

// Reports the apps whose entries or context files have changed and then come to rest. The kernel
// tells it of most changes; a look each second finds those on a network volume, behind a link or in
// conf/. It lasts until the process ends.
class Watcher {
 public:
  // `changed` is called on the watcher's thread, at first for every app. It must not wait.
  Watcher(std::filesystem::path webapps, Places& places,
          std::function<void(const std::string&)> changed);

 private:
  using Clock = std::chrono::steady_clock;

  void run();
  void read_events();
  void survey();
  void watch_war(const std::string& app, const std::filesystem::path& war);
  void watch_folder(const std::string& app, const std::filesystem::path& folder);
  void report_rested();

  struct Watched {
    std::string app;
    std::filesystem::path folder;
  };

  const std::filesystem::path webapps_;
  Places& places_;
  const std::function<void(const std::string&)> changed_;
  http::OpenFile events_;
  int top_watch_ = -1;
  std::multimap<int, Watched> watches_;   // Two apps may be links to one folder.
  std::multimap<int, std::string> wars_;  // The apps of the watched WARs outside webapps/.
  std::map<std::string, std::string> stamps_;
  std::map<std::string, std::string> arrangements_;  // What conf/ said about each app.
  std::map<std::string, Clock::time_point> rested_at_;
  std::string last_error_;
};

}  // namespace cattery::deploy
