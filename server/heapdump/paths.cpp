#include "server/heapdump/paths.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <optional>

#include "server/heapdump/graph.h"
#include "server/heapdump/wording.h"

namespace cattery::heapdump {
namespace {

constexpr std::string_view kLoaderClass = "cattery/loader/WebappClassLoader";
constexpr std::size_t kStepsAtEachEnd = 25;

// Breadth first. The queue is a list through the nodes, which are numbered from 1. A node has a
// parent once it is reached, and a root is its own.
class Search {
 public:
  Search(const Graph& graph, const std::set<std::int64_t>& loaders)
      : graph_(graph), wanted_(loaders) {
    for (const auto& [id, type] : graph.outline().classes) {
      if (graph.outline().symbol(type.name) == kLoaderClass) loader_classes_.insert(id);
    }
  }

  std::map<std::int64_t, Path> run() {
    start_from([&](const Root& root) { return !may_be_passing(root); });
    spread();
    start_from([&](const Root& root) { return may_be_passing(root); });
    spread();
    follows_soft_ = true;
    expanded_ = 0;
    spread();
    return std::move(paths_);
  }

 private:
  Node& node(std::uint32_t number) const { return graph_.nodes()[number - 1]; }
  std::uint32_t number_of(const Node& node) const { return &node - graph_.nodes().data() + 1; }

  std::optional<std::int64_t> wanted_id(const Node& node) const {
    if (!loader_classes_.contains(graph_.record_of(node).type)) return std::nullopt;
    const auto id = static_cast<std::int64_t>(Reader(graph_.field_of(node.id, "id")).u8());
    return wanted_.contains(id) ? std::optional(id) : std::nullopt;
  }

  // Such a root is the shortest path of all, and would hide one that says more.
  bool may_be_passing(const Root& root) const {
    const Node* held = root.kind == Root::Kind::jni_global ? graph_.find(root.object) : nullptr;
    if (held && graph_.record_of(*held).shape == Shape::type) {
      held = graph_.find(graph_.class_of(held->id).loader);
    }
    return held && wanted_id(*held);
  }

  template <typename Filter>
  void start_from(Filter wanted) {
    for (const Root& root : graph_.outline().roots) {
      Node* held = wanted(root) ? graph_.find(root.object) : nullptr;
      if (!held || held->parent != 0) continue;
      roots_[held->id] = &root;
      reach(*held, number_of(*held));
    }
  }

  void spread() {
    const std::function<void(const Edge&)> follow = [this](const Edge& edge) {
      Node* target = counts(edge) ? graph_.find(edge.target) : nullptr;
      if (target && target->parent == 0) reach(*target, expanded_);
    };
    while (expanded_ != last_ && paths_.size() < wanted_.size()) {
      expanded_ = expanded_ == 0 ? first_ : node(expanded_).next;
      graph_.for_each_edge(node(expanded_), follow);
    }
  }

  bool counts(const Edge& edge) const { return follows_soft_ || edge.kind != Edge::Kind::soft; }

  void reach(Node& reached, std::uint32_t parent) {
    reached.parent = parent;
    (last_ == 0 ? first_ : node(last_).next) = number_of(reached);
    last_ = number_of(reached);
    if (const auto id = wanted_id(reached)) paths_.emplace(*id, path_to(reached));
  }

  Path path_to(const Node& loader) const {
    std::deque<const Node*> kept;  // From the root's end.
    std::size_t left_out = 0;
    const Node* at = &loader;
    for (; at->parent != number_of(*at); at = &node(at->parent)) {
      kept.push_front(at);
      if (kept.size() <= 2 * kStepsAtEachEnd) continue;
      kept.erase(kept.begin() + kStepsAtEachEnd);
      ++left_out;
    }
    const Root& root = *roots_.at(at->id);
    Path path{{describe(graph_, root)}, may_be_passing(root)};
    for (const Node* each : kept) {
      if (left_out > 0 && each == kept[kStepsAtEachEnd]) {
        path.steps.push_back(fmt::format("({} more)", left_out));
      }
      path.steps.push_back(step_to(*each));
    }
    return path;
  }

  std::string step_to(const Node& child) const {
    std::string step;
    graph_.for_each_edge(node(child.parent), [&](const Edge& edge) {
      if (step.empty() && edge.target == child.id && counts(edge)) step = describe(graph_, edge);
    });
    return step;
  }

  const Graph& graph_;
  const std::set<std::int64_t>& wanted_;
  std::set<Id> loader_classes_;
  std::unordered_map<Id, const Root*> roots_;
  std::uint32_t first_ = 0;
  std::uint32_t last_ = 0;
  std::uint32_t expanded_ = 0;
  bool follows_soft_ = false;
  std::map<std::int64_t, Path> paths_;
};

}  // namespace

std::map<std::int64_t, Path> find_paths(const std::filesystem::path& dump,
                                        const std::set<std::int64_t>& loaders) {
  try {
    const Graph graph(dump);
    return Search(graph, loaders).run();
  } catch (const FormatError& error) {
    throw std::runtime_error(fmt::format("The dump cannot be read: {}", error.what()));
  }
}

}  // namespace cattery::heapdump
