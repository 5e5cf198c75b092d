#include "server/admin/api.h"

#include <fmt/format.h>

#include <boost/json/serialize.hpp>
#include <optional>

#include "server/admin/json.h"
#include "server/admin/token.h"
#include "server/admin/upload.h"
#include "server/deploy/failure.h"
#include "server/log/log.h"

namespace cattery::admin {
namespace {

using deploy::App;
using deploy::Failure;

int status_of(const Failure& failure) {
  switch (failure.kind()) {
    case Failure::Kind::bad_name:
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
boost::json::value status_json(const App& app, const std::string& name) {
  if (const std::optional<deploy::AppStatus> status = app.status()) return to_json(*status);
  return {{"name", name}, {"state", "undeployed"}};
}

// What stands in `path` where `pattern` has a star, which is one segment; "" if it has none.
std::optional<std::string> match_route(std::string_view pattern, std::string_view path) {
  const std::size_t star = pattern.find('*');
  if (star == std::string_view::npos) return pattern == path ? std::optional("") : std::nullopt;
  if (!path.starts_with(pattern.substr(0, star))) return std::nullopt;
  const std::string_view name = path.substr(star, path.find('/', star) - star);
  if (name.empty() || path.substr(star + name.size()) != pattern.substr(star + 1))
    return std::nullopt;
  return std::string(name);
}

}  // namespace

struct Api::Reply {
  int status;
  boost::json::value body;
  http::Fields fields{};

  void send(http::Exchange& exchange) {
    http::ResponseHead head;
    head.status = status;
    head.fields = std::move(fields);
    head.fields.add("Content-Type", "application/json").add("Cache-Control", "no-store");
    exchange.begin(std::move(head));
    exchange.finish(boost::json::serialize(body) + "\n");
  }
};

struct Api::Route {
  std::string_view method;
  std::string_view pattern;
  std::function<Reply(const std::string& name)> call;
};

Api::Api(deploy::Services& services, deploy::Deployer& deployer, std::string token)
    : services_(services), deployer_(deployer), token_(std::move(token)) {}

// The probes need no worker, so they answer however many deploys are under way.
void Api::serve(const std::shared_ptr<http::Exchange>& exchange) {
  const std::string& path = exchange->request().target.path;
  if (path == "/healthz") return Reply{200, {{"status", "alive"}}}.send(*exchange);
  if (path == "/readyz") {
    if (deployer_.ready()) return Reply{200, {{"status", "ready"}}}.send(*exchange);
    return Reply{503, error_json("The server is starting or stopping its apps.")}.send(*exchange);
  }
  if (!authorised(exchange->request())) {
    Reply refusal{401, error_json("Send the contents of work/admin.token in the header "
                                  "\"Authorization: Bearer TOKEN\".")};
    refusal.fields.add("WWW-Authenticate", "Bearer");
    return refusal.send(*exchange);
  }
  exchange->run(pace_, [this, exchange] { answer(*exchange).send(*exchange); });
}

bool Api::authorised(const http::Request& request) const {
  constexpr std::string_view kScheme = "Bearer ";
  const std::string_view given = request.fields.find("Authorization").value_or("");
  return http::equals_ignoring_case(given.substr(0, kScheme.size()), kScheme) &&
         same_token(given.substr(kScheme.size()), token_);
}

Api::Reply Api::answer(http::Exchange& exchange) {
  try {
    return dispatch(exchange);
  } catch (const Failure& failure) {
    return {status_of(failure), error_json(failure.what())};
  } catch (const Upload::Bad& bad) {
    return {400, error_json(bad.what())};
  } catch (const std::exception& error) {
    const http::Request& request = exchange.request();
    log::error("{} {} failed: {}", request.method, request.target.path, error.what());
    return {500, error_json(error.what())};
  }
}

Api::Reply Api::dispatch(http::Exchange& exchange) {
  using Name = const std::string&;
  unload::Reaper& reaper = services_.reaper;
  const std::initializer_list<Route> routes{
      {"GET", "/api/apps", [&](Name) { return Reply{200, to_json(deployer_.list())}; }},
      {"GET", "/api/apps/*", [&](Name name) { return change(name, nullptr); }},
      {"PUT", "/api/apps/*", [&](Name name) { return deploy(exchange, name); }},
      {"DELETE", "/api/apps/*", [&](Name name) { return change(name, &App::undeploy); }},
      {"POST", "/api/apps/*/reload", [&](Name name) { return change(name, &App::reload); }},
      {"POST", "/api/apps/*/stop", [&](Name name) { return change(name, &App::stop); }},
      {"POST", "/api/apps/*/start", [&](Name name) { return change(name, &App::start); }},
      {"POST", "/api/apps/*/rollback", [&](Name name) { return change(name, &App::roll_back); }},
      {"GET", "/api/retired", [&](Name) { return Reply{200, to_json(reaper.list())}; }},
      {"POST", "/api/retired/collect", [&](Name) { return Reply{200, to_json(reaper.collect())}; }},
  };

  const http::Request& request = exchange.request();
  const std::string method = request.method == "HEAD" ? "GET" : request.method;
  std::vector<std::string_view> allowed;
  for (const Route& route : routes) {
    const std::optional<std::string> name = match_route(route.pattern, request.target.path);
    if (name && route.method == method) return route.call(*name);
    if (name) allowed.push_back(route.method);
  }
  if (allowed.empty()) {
    return {404, error_json(fmt::format("The admin API has no {}. It starts at /api/apps.",
                                        request.target.path))};
  }
  const std::string methods = fmt::format("{}", fmt::join(allowed, ", "));
  Reply refusal{405, error_json(fmt::format("{} takes {}.", request.target.path, methods))};
  refusal.fields.add("Allow", methods);
  return refusal;
}

Api::Reply Api::deploy(http::Exchange& exchange, const std::string& name) {
  App& app = deployer_.app(name);
  const Upload upload(exchange, services_.home.uploads(), name + ".war");
  const bool is_new = app.deploy(upload.file());
  return {is_new ? 201 : 200, status_json(app, name)};
}

// Makes the call, if there is one, and shows the app as it is afterwards.
Api::Reply Api::change(const std::string& name, void (App::*call)()) {
  App& app = deployer_.deployed(name);
  if (call) (app.*call)();
  return {200, status_json(app, name)};
}

}  // namespace cattery::admin
