#pragma once

#include "server/bridge/app_plan.h"
#include "server/deploy/services.h"
#include "server/deploy/setup.h"
#include "server/deploy/status.h"

namespace cattery::deploy {

// What reading an app takes from the server, or from what stands in for it.
struct Stage {
  Home home;                        // Only read.
  std::filesystem::path converted;  // Where converted jars are kept.
  int java_version;
  descriptor::Surroundings surroundings;
};

// Copies a WAR's or a folder's files into `root`, and its libraries by way of `jars` unless that is
// null. Throws std::runtime_error.
void unpack(const std::filesystem::path& release, const std::filesystem::path& root,
            const archive::Limits& limits, JarStore* jars);

// Mounts and converts the app unpacked in `plan.root`, and gives the plan its settings, its index
// and its model. What the user should know goes into `report`. No code of the app runs. Throws
// std::runtime_error.
void read_app(const Stage& stage, const Setup& setup, bridge::AppPlan& plan, Start& report);

// That, and whatever else the app needs to start.
void complete_plan(Services& services, const Setup& setup, bridge::AppPlan& plan, Start& report);

}  // namespace cattery::deploy
