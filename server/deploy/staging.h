#pragma once

#include "server/bridge/app_plan.h"
#include "server/deploy/services.h"
#include "server/deploy/setup.h"
#include "server/deploy/status.h"

namespace cattery::deploy {

// Makes the app unpacked in `plan.root` ready to start, and gives the plan its settings, its index
// and its model. What the user should know goes into `report`. No code of the app runs. Throws
// std::runtime_error.
void complete_plan(Services& services, const Setup& setup, bridge::AppPlan& plan, Start& report);

}  // namespace cattery::deploy
