#pragma once

#include <vector>

#include "server/admin/route.h"
#include "server/deploy/deployer.h"

namespace cattery::admin {

// The calls that show an app's class loading: its classes, why one of them, and the trace.
std::vector<Route> loading_routes(deploy::Deployer& deployer);

}  // namespace cattery::admin
