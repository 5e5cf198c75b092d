#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "server/deploy/gate.h"

namespace cattery::deploy {

// Sends each request to the app with the longest context path above it. Any thread may use it.
class Routes {
 public:
  // An http::Handler.
  void serve(std::shared_ptr<http::Exchange> exchange) const;

  void announce_shutdown() const;

  // `gate` must last as long as the routes do. Null removes the route.
  void set(const std::string& context_path, Gate* gate);

 private:
  using Table = std::map<std::string, Gate*, std::less<>>;

  std::mutex writing_;
  std::atomic<std::shared_ptr<const Table>> table_{std::make_shared<const Table>()};
};

}  // namespace cattery::deploy
