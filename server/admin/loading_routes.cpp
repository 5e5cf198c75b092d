#include "server/admin/loading_routes.h"

#include <fmt/format.h>

#include <array>

#include "server/admin/json.h"
#include "server/admin/loader_tree.h"
#include "server/admin/trace_stream.h"
#include "server/bridge/loader_view.h"
#include "server/deploy/failure.h"

namespace cattery::admin {
namespace {

using delegation::Explanation;

// A generation that is closed has been replaced, so a second look finds the next one.
bridge::LoaderView view_of(const deploy::App& app) {
  for (int look = 0; look < 2; ++look) {
    if (auto view = bridge::LoaderView::of(app.hosted()->loader())) return std::move(*view);
  }
  throw deploy::Failure(deploy::Failure::Kind::wrong_state,
                        app.name() + " is being stopped or replaced. Try again.");
}

Reply list_classes(const deploy::App& app) {
  constexpr std::array kStates{"loaded", "linked", "initialised", "failed"};
  boost::json::array classes;
  for (const bridge::LoadedClass& type : view_of(app).classes()) {
    classes.push_back(boost::json::object{
        {"name", json_text(type.name)},
        {"loader", json_text(type.place.loader)},
        {"source", json_text_or_null(type.place.source)},
        {"state", kStates.at(static_cast<std::size_t>(type.state))},
    });
  }
  return {200, std::move(classes)};
}

boost::json::array steps_json(const Explanation& why) {
  constexpr std::array kOutcomes{"answers", "misses", "skipped", "not reached"};
  boost::json::array steps;
  for (const Explanation::Stage& stage : why.stages) {
    steps.push_back(boost::json::object{
        {"number", static_cast<int>(stage.step) + 1},
        {"step", name_of(stage.step)},
        {"outcome", kOutcomes.at(static_cast<std::size_t>(stage.outcome))},
        {"detail", json_text(stage.detail)},
    });
  }
  return steps;
}

boost::json::array shadowed_json(const Explanation& why) {
  boost::json::array copies;
  for (const Explanation::Loser& copy : why.shadowed) {
    copies.push_back(boost::json::object{{"loader", copy.place.loader},
                                         {"source", json_text(copy.place.source)},
                                         {"hidden", copy.is_hidden},
                                         {"reason", json_text(copy.reason)}});
  }
  return copies;
}

std::string miss_text(const std::string& app, const Explanation& why) {
  if (!why.shadowed.empty()) {
    return fmt::format("{} cannot see {}: {}. Add it to the WAR.", app, why.name,
                       why.shadowed.front().reason);
  }
  const std::string advice = why.similar.empty()
                                 ? "Check the name, or add its jar to WEB-INF/lib."
                                 : fmt::format("Did you mean {}?", fmt::join(why.similar, " or "));
  return fmt::format("Neither {}, the shared libraries, the server nor the JDK has {}. {}", app,
                     why.name, advice);
}

Reply explain_name(const deploy::App& app, const std::string& name) {
  constexpr std::array kOrders{"child-first", "parent-first", "child-only"};
  const bridge::LoaderView view = view_of(app);
  const Explanation why = view.explain(name);
  const auto step = [](const std::optional<delegation::Step>& which) {
    return json_text_or_null(which ? name_of(*which) : "");
  };
  const delegation::Place winner = why.winner.value_or(delegation::Place());
  boost::json::object answer{
      {"app", json_text(app.name())},
      {"generation", view.generation()},
      {"name", json_text(why.name)},
      {"kind", why.is_class ? "class" : "resource"},
      {"step", step(why.step)},
      {"first_step", step(why.first_step)},
      {"loader", json_text_or_null(winner.loader)},
      {"source", json_text_or_null(winner.source)},
      {"order", kOrders.at(static_cast<std::size_t>(why.route))},
      {"order_reason", json_text(why.route_reason)},
      {"steps", steps_json(why)},
      {"shadowed", shadowed_json(why)},
  };
  if (!why.winner) answer["error"] = json_text(miss_text(app.name(), why));
  return {why.winner ? 200 : 404, std::move(answer)};
}

}  // namespace

std::vector<Route> loading_routes(deploy::Deployer& deployer) {
  return {
      {"GET", "/api/loaders", [&](const Call&) { return Reply{200, loader_tree_json(deployer)}; }},
      {"GET", "/api/apps/*/classes",
       [&](const Call& call) { return list_classes(deployer.deployed(call.app)); }},
      {"GET", "/api/apps/*/classes/**",
       [&](const Call& call) { return explain_name(deployer.deployed(call.app), call.rest); }},
      {"GET", "/api/apps/*/trace",
       [&](const Call& call) {
         stream_trace(call.exchange, deployer.deployed(call.app).name(),
                      [&] { return deployer.stopping(); });
         return std::nullopt;
       }},
  };
}

}  // namespace cattery::admin
