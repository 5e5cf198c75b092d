#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <vector>

#include "server/bridge/host.h"
#include "server/deploy/address_guard.h"
#include "server/http/exchange.h"
#include "server/http/traffic.h"

namespace cattery::deploy {

struct Entrance {
  std::shared_ptr<bridge::HostedApp> app;
  std::shared_ptr<const AddressGuard> guard;
};

// Every exchange that enters a generation holds a copy of its lease. It has drained when the last
// copy is gone.
using Lease = std::shared_ptr<const Entrance>;

// Decides which generation of an app gets a request. Any thread may use it.
class Gate {
 public:
  explicit Gate(std::size_t most_held) : most_held_(most_held) {}

  // Never waits.
  void enter(std::shared_ptr<http::Exchange> exchange);

  // The app that requests go to, or null.
  std::shared_ptr<bridge::HostedApp> app() const;
  http::Traffic::Counts traffic() const { return traffic_.counts(); }

  // Requests go to `lease` from now on, the held ones too. With none, they get 404.
  void lead_to(Lease lease);
  // Requests wait for the next lead_to().
  void hold();
  // Ends the upgraded connections, for which the server would otherwise wait.
  void announce_shutdown();

 private:
  const std::size_t most_held_;
  http::Traffic traffic_;
  mutable std::mutex mutex_;
  Lease lease_;
  bool holding_ = false;
  std::vector<std::shared_ptr<http::Exchange>> held_;
};

}  // namespace cattery::deploy
