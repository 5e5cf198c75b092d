#pragma once

#include "server/admin/route.h"
#include "server/deploy/deployer.h"

namespace cattery::admin {

// GET /metrics. Dashboards rely on its names: add to them, but never change one.
Route metrics_route(deploy::Services& services, const deploy::Deployer& deployer);

}  // namespace cattery::admin
