#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>
#include <unordered_map>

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
        scheduler(given.name, given.loops, given.workers, given.queue) {}

  const ServerOptions options;
  const Proxies proxies;
  const std::unique_ptr<Certificates> certificates;  // Null without HTTPS.
  std::uint16_t redirect_port = 0;                   // Set before the first connection.
  Handler handler;
  std::atomic<bool> closing = false;

  std::mutex mutex;  // For the next two.
  std::unordered_map<std::uint64_t, std::weak_ptr<Connection>> connections;
  std::condition_variable connection_gone;

  Scheduler scheduler;  // Last, so that its threads end first.
};

}  // namespace cattery::http
