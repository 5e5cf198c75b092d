#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "server/admin/manager.h"
#include "server/admin/route.h"
#include "server/deploy/deployer.h"
#include "server/http/exchange.h"

namespace cattery::admin {

// The admin endpoint. It lasts until the process ends.
class Api {
 public:
  // `lib` holds the console's files and the API's description.
  Api(deploy::Services& services, deploy::Deployer& deployer, std::string token,
      std::filesystem::path lib);

  // An http::Handler.
  void serve(const std::shared_ptr<http::Exchange>& exchange);

 private:
  std::optional<Reply> answer(http::Exchange& exchange);
  std::optional<Reply> dispatch(http::Exchange& exchange);

  deploy::Deployer& deployer_;
  const std::filesystem::path lib_;
  const std::string token_;
  const Manager manager_;
  std::vector<Route> routes_;
  http::Pace pace_;
};

}  // namespace cattery::admin
