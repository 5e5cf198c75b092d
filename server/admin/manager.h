#pragma once

#include <string>

#include "server/deploy/deployer.h"
#include "server/http/exchange.h"

namespace cattery::admin {

// The text protocol of Tomcat's manager app. Any thread may use it.
class Manager {
 public:
  Manager(deploy::Services& services, deploy::Deployer& deployer, const std::string& token);

  static bool is_addressed(const http::Request& request);
  // If not, it has answered. Never waits.
  bool admits(http::Exchange& exchange) const;
  // On a worker's thread.
  void answer(http::Exchange& exchange) const;

 private:
  deploy::Services& services_;
  deploy::Deployer& deployer_;
  std::string credentials_;
};

}  // namespace cattery::admin
