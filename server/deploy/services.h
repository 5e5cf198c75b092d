#pragma once

#include <atomic>
#include <memory>

#include "server/bridge/host.h"
#include "server/deploy/home.h"
#include "server/deploy/jar_store.h"
#include "server/deploy/places.h"
#include "server/deploy/routes.h"
#include "server/deploy/upkeep.h"
#include "server/redis/client.h"
#include "server/unload/reaper.h"

namespace cattery::deploy {

std::unique_ptr<redis::Client> connect_redis(const config::Sessions& settings);

// What all apps share. It lasts until the process ends.
struct Services {
  // The host's, with environment variables behind the system properties.
  descriptor::Surroundings surroundings(const config::Loader& settings);

  const Home home;
  const config::Config config;  // As it was when the server started.
  bridge::Host& host;
  unload::Reaper& reaper;
  ClassArchive& archive;
  JarStore jars{home.jars()};
  Upkeep upkeep{home, config, jars, archive};
  Routes routes{};
  const std::unique_ptr<redis::Client> redis = connect_redis(config.sessions);  // Or null.
  Places places{home, config, surroundings(config.defaults.loader).property};
  // The server's requests have had their time to drain, and its apps are to stop.
  std::atomic<bool> closing = false;
};

}  // namespace cattery::deploy
