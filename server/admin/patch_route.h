#pragma once

#include "server/admin/route.h"
#include "server/deploy/deployer.h"

namespace cattery::admin {

// POST /api/apps/NAME/patch.
Route patch_route(deploy::Deployer& deployer, const deploy::Home& home);

}  // namespace cattery::admin
