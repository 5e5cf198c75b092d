#pragma once

#include <memory>
#include <string>

#include "server/deploy/deployer.h"
#include "server/http/exchange.h"

namespace cattery::admin {

// The admin endpoint. It lasts until the process ends.
class Api {
 public:
  Api(deploy::Services& services, deploy::Deployer& deployer, std::string token);

  // An http::Handler.
  void serve(const std::shared_ptr<http::Exchange>& exchange);

 private:
  struct Reply;
  struct Route;

  bool authorised(const http::Request& request) const;
  Reply answer(http::Exchange& exchange);
  Reply dispatch(http::Exchange& exchange);
  Reply deploy(http::Exchange& exchange, const std::string& name);
  Reply change(const std::string& name, void (deploy::App::*call)());

  deploy::Services& services_;
  deploy::Deployer& deployer_;
  const std::string token_;
  http::Pace pace_;
};

}  // namespace cattery::admin
