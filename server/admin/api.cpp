#include "server/admin/api.h"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <optional>

#include "server/admin/console.h"
#include "server/admin/json.h"
#include "server/admin/loading_routes.h"
#include "server/admin/metrics.h"
#include "server/admin/patch_route.h"
#include "server/admin/token.h"
#include "server/admin/upload.h"
#include "server/deploy/app_name.h"
#include "server/deploy/failure.h"
#include "server/deploy/files.h"
#include "server/log/log.h"

namespace cattery::admin {
namespace {

using deploy::App;
using deploy::Failure;

int status_of(const Failure& failure) {
  switch (failure.kind()) {
    case Failure::Kind::bad_input:
      return 400;
    case Failure::Kind::no_such_app:
      return 404;
    case Failure::Kind::wrong_state:
    case Failure::Kind::interrupted:
      return 409;
    default:
      return 422;
  }
}

// The next caller in line may have undeployed the app already.
boost::json::value status_json(const App& app) {
  if (const std::optional<deploy::AppStatus> status = app.status()) return to_json(*status);
  return {{"name", json_text(app.name())}, {"state", "undeployed"}};
}

Reply deploy_upload(const Call& call, App& app, const deploy::Services& services) {
  const Upload upload(call.exchange, services.home.uploads(), call.app + ".war",
                      services.config.settings_for(app.name()).limits.archive.bytes);
  const bool is_new = app.deploy(upload.file());
  return {is_new ? 201 : 200, status_json(app)};
}

std::vector<Route> app_routes(deploy::Services& services, deploy::Deployer& deployer) {
  // Makes the change, if there is one, and shows the app as it is afterwards.
  const auto after = [&deployer](void (App::*change)()) {
    return [&deployer, change](const Call& call) {
      App& app = deployer.deployed(call.app);
      if (change) (app.*change)();
      return Reply{200, status_json(app)};
    };
  };
  unload::Reaper& reaper = services.reaper;
  return {
      {"GET", "/api/apps", [&](const Call&) { return Reply{200, to_json(deployer.list())}; }},
      {"GET", "/api/apps/*", after(nullptr)},
      {"PUT", "/api/apps/*",
       [&](const Call& call) { return deploy_upload(call, deployer.app(call.app), services); }},
      {"DELETE", "/api/apps/*",
       [&](const Call& call) {
         const deploy::VersionedName name(call.app);
         App& app = deployer.deployed(name.version.empty() ? call.app : name.app);
         name.version.empty() ? app.undeploy() : app.undeploy_version(name.version);
         return Reply{200, status_json(app)};
       }},
      {"POST", "/api/apps/*/reload", after(&App::reload)},
      {"POST", "/api/apps/*/stop", after(&App::stop)},
      {"POST", "/api/apps/*/start", after(&App::start)},
      {"POST", "/api/apps/*/rollback", after(&App::roll_back)},
      {"GET", "/api/retired", [&](const Call&) { return Reply{200, to_json(reaper.list())}; }},
      {"POST", "/api/retired/collect",
       [&](const Call&) { return Reply{200, to_json(reaper.collect())}; }},
  };
}

boost::json::array calls_json(const std::vector<Route>& routes) {
  boost::json::array calls;
  for (const Route& route : routes) {
    std::string path(route.pattern);
    boost::replace_first(path, "**", "{class}");
    boost::replace_first(path, "*", "{name}");
    calls.push_back(boost::json::object{{"method", route.method}, {"path", path}});
  }
  return calls;
}

}  // namespace

Api::Api(deploy::Services& services, deploy::Deployer& deployer, std::string token,
         std::filesystem::path lib)
    : deployer_(deployer),
      lib_(std::move(lib)),
      token_(std::move(token)),
      manager_(services, deployer, token_),
      routes_(app_routes(services, deployer)) {
  std::ranges::move(loading_routes(deployer), std::back_inserter(routes_));
  routes_.push_back(patch_route(deployer, services.home));
  routes_.push_back(metrics_route(services, deployer));
  routes_.push_back({"GET", "/api/openapi.yaml", [this](const Call& call) {
                       send_whole(call.exchange, 200, "application/yaml",
                                  deploy::read_text(lib_ / "openapi.yaml").value());
                       return std::nullopt;
                     }});
  routes_.push_back(
      {"GET", "/api", [this](const Call&) { return Reply{200, calls_json(routes_)}; }});
}

// The probes need no worker, so they answer however many deploys are under way.
void Api::serve(const std::shared_ptr<http::Exchange>& exchange) {
  const std::string& path = exchange->request().target.path;
  if (path == "/healthz") return Reply{200, {{"status", "alive"}}}.send(*exchange);
  if (path == "/readyz") {
    if (deployer_.ready()) return Reply{200, {{"status", "ready"}}}.send(*exchange);
    return Reply{503, error_json("The server is starting or stopping its apps.")}.send(*exchange);
  }
  if (Manager::is_addressed(exchange->request())) {
    if (!manager_.admits(*exchange)) return;
    return exchange->run(pace_, [this, exchange] { manager_.answer(*exchange); });
  }
  if (!is_for_console(exchange->request()) &&
      !is_authorised(exchange->request().fields, "Bearer", token_)) {
    Reply refusal{401, error_json("Send the contents of work/admin.token in the header "
                                  "\"Authorization: Bearer TOKEN\".")};
    refusal.fields.add("WWW-Authenticate", "Bearer");
    return refusal.send(*exchange);
  }
  exchange->run(pace_, [this, exchange] {
    if (std::optional<Reply> reply = answer(*exchange)) reply->send(*exchange);
  });
}

std::optional<Reply> Api::answer(http::Exchange& exchange) {
  try {
    return dispatch(exchange);
  } catch (const Failure& failure) {
    return Reply{status_of(failure), error_json(failure.what())};
  } catch (const Upload::Bad& bad) {
    return Reply{bad.status, error_json(bad.what())};
  } catch (const std::exception& error) {
    const http::Request& request = exchange.request();
    log::error("{} {} failed: {}", request.method, request.target.path, error.what());
    return Reply{500, error_json(error.what())};
  }
}

std::optional<Reply> Api::dispatch(http::Exchange& exchange) {
  const http::Request& request = exchange.request();
  if (is_for_console(request)) {
    send_console_file(exchange, lib_ / "console");
    return std::nullopt;
  }
  const std::string method = request.method == "HEAD" ? "GET" : request.method;
  std::vector<std::string_view> allowed;
  for (const Route& route : routes_) {
    const std::optional<Call> call = route.match(exchange);
    if (call && route.method == method) return route.answer(*call);
    if (call) allowed.push_back(route.method);
  }
  if (allowed.empty()) {
    return Reply{404, error_json(fmt::format("The admin API has no {}. /api lists its calls.",
                                             request.target.path))};
  }
  const std::string methods = fmt::format("{}", fmt::join(allowed, ", "));
  Reply refusal{405, error_json(fmt::format("{} takes {}.", request.target.path, methods))};
  refusal.fields.add("Allow", methods);
  return refusal;
}

}  // namespace cattery::admin
