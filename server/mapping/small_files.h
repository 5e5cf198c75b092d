#pragma once

#include <atomic>
#include <chrono>
#include <map>
#include <memory>
#include <shared_mutex>
#include <string>

#include "server/http/message.h"
#include "server/mapping/web_root.h"

namespace cattery::mapping {

// The whole responses to plain GETs of one app's small files, which go out in one system call. All
// apps share a budget. Any thread may use it.
class SmallFiles {
 public:
  struct Copy {
    http::ResponseHead head;
    std::string content;
    Resource resource;
    mutable std::atomic<std::chrono::steady_clock::time_point> checked{};
  };

  SmallFiles() = default;
  ~SmallFiles();

  // Null unless there is one, and the file at `path` was the same a millisecond ago or less.
  std::shared_ptr<const Copy> find(std::string_view path, const WebRoot& root);
  // Copies the file that was found at `path` if that is worth it.
  void offer(std::string_view path, const Resource& resource, const http::ResponseHead& head);

 private:
  void replace(std::string_view path, std::shared_ptr<const Copy> copy);

  std::shared_mutex mutex_;
  std::map<std::string, std::shared_ptr<const Copy>, std::less<>> copies_;
};

}  // namespace cattery::mapping
