#pragma once

#include <boost/json/value.hpp>

#include "server/deploy/deployer.h"

namespace cattery::admin {

// The loaders of the apps that serve, beneath those that they share.
boost::json::value loader_tree_json(const deploy::Deployer& deployer);

}  // namespace cattery::admin
