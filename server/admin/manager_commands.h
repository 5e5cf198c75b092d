#pragma once

#include <string>

#include "server/deploy/deployer.h"
#include "server/http/exchange.h"

namespace cattery::admin {

// Carries out a command such as "/list", and returns the lines that report its success. Tools match
// on their words, which are therefore Tomcat's. Throws std::runtime_error.
std::string run_manager_command(const std::string& command, http::Exchange& exchange,
                                deploy::Services& services, deploy::Deployer& deployer);

}  // namespace cattery::admin
