#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "server/http/proxies.h"
#include "server/http/scheduler.h"
#include "server/http/server.h"
#include "server/http/tls/certificates.h"

namespace cattery::http {

class Connection;

// What the connections of one server share.
struct Site {
  explicit Site(const ServerOptions& given)
      : options(given),
        proxies(given.proxies),
        certificates(given.https ? std::make_unique<Certificates>(given.https->files) : nullptr),
        scheduler(options) {}

  bool is_full() const { return load >= options.max_connections; }

  std::vector<std::shared_ptr<Connection>> all_connections() {
    std::vector<std::shared_ptr<Connection>> all;
    const std::lock_guard lock(mutex);
    all.reserve(connections.size());
    for (const auto& [id, weak] : connections) {
      if (auto connection = weak.lock()) all.push_back(std::move(connection));
    }
    return all;
  }

  const ServerOptions options;
  const Proxies proxies;
  const std::unique_ptr<Certificates> certificates;  // Null without HTTPS.
  std::uint16_t redirect_port = 0;                   // Set before the first connection.
  Handler handler;
  std::atomic<bool> closing = false;
  std::atomic<std::size_t> load = 0;  // The connections and streams that count against the limit.

  std::mutex mutex;  // For the next two.
  std::unordered_map<std::uint64_t, std::weak_ptr<Connection>> connections;
  std::condition_variable connection_gone;

  Scheduler scheduler;  // Last, so that its threads end first.
};

}  // namespace cattery::http
