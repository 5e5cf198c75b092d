#include "server/admin/loader_tree.h"

#include <algorithm>

#include "server/admin/json.h"
#include "server/bridge/loader_view.h"

namespace cattery::admin {
namespace {

boost::json::object loader_node(std::string_view kind, const delegation::Loader* loader) {
  boost::json::array sources;
  if (loader) {
    for (const auto& source : loader->index().sources())
      sources.push_back(json_text(source->name()));
  }
  return {{"loader", kind}, {"sources", std::move(sources)}, {"children", boost::json::array()}};
}

boost::json::array& children_of(boost::json::object& node) { return node["children"].as_array(); }

boost::json::object app_node(const std::string& app, const bridge::LoaderView& view) {
  const delegation::Policy& policy = view.logic()->policy();
  boost::json::object node = loader_node("app", view.logic().get());
  node["app"] = json_text(app);
  node["generation"] = view.generation();
  node["policy"] = {{"delegation", policy.order == delegation::Order::child_first ? "child-first"
                                                                                  : "parent-first"},
                    {"parent_first", json_texts(policy.parent_first)},
                    {"child_first", json_texts(policy.child_first)},
                    {"hidden", json_texts(policy.hidden)}};
  return node;
}

}  // namespace

boost::json::value loader_tree_json(const deploy::Deployer& deployer) {
  boost::json::object system = loader_node("system", nullptr);
  std::vector<const delegation::Loader*> shared_loaders;  // They last as long as the process.
  for (const deploy::App* app : deployer.all()) {
    const auto hosted = app->hosted_if_any();
    const auto view = bridge::LoaderView::of(hosted ? hosted->loader() : nullptr);
    if (!view) continue;
    const delegation::Loader* shared = view->logic()->parent();
    if (shared_loaders.empty())
      children_of(system).push_back(loader_node("common", shared->parent()));
    boost::json::array& shared_nodes = children_of(children_of(system)[0].as_object());
    const std::size_t place = std::ranges::find(shared_loaders, shared) - shared_loaders.begin();
    if (place == shared_loaders.size()) {
      shared_loaders.push_back(shared);
      shared_nodes.push_back(loader_node("shared", shared));
    }
    children_of(shared_nodes[place].as_object()).push_back(app_node(app->name(), *view));
  }
  return system;
}

}  // namespace cattery::admin
