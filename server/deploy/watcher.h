#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <map>
#include <string>

#include "server/http/open_file.h"

namespace cattery::deploy {

// Reports the apps whose files in webapps/ have changed and then come to rest. The kernel tells it
// of most changes; a look at the folder each second finds those on a network volume or behind a
// link. It lasts until the process ends.
class Watcher {
 public:
  // `changed` is called on the watcher's thread, at first for every app. It must not wait.
  Watcher(std::filesystem::path webapps, std::function<void(const std::string&)> changed);

 private:
  using Clock = std::chrono::steady_clock;

  void run();
  void read_events();
  void survey();
  void watch_folder(const std::string& app, const std::filesystem::path& folder);
  void report_rested();

  struct Watched {
    std::string app;
    std::filesystem::path folder;
  };

  const std::filesystem::path webapps_;
  const std::function<void(const std::string&)> changed_;
  http::OpenFile events_;
  int top_watch_ = -1;
  std::multimap<int, Watched> watches_;  // Two apps may be links to one folder.
  std::map<std::string, std::string> stamps_;
  std::map<std::string, Clock::time_point> rested_at_;
  std::string last_error_;
};

}  // namespace cattery::deploy
