#include "server/descriptor/ordering.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <stdexcept>

namespace cattery::descriptor {
namespace {

using Positions = std::vector<std::size_t>;

std::string fragment_name(const Fragment& fragment) {
  return fragment.document ? fragment.document->root.get<std::string>("name").value_or("") : "";
}

const Element* relative_ordering(const Fragment& fragment) {
  return fragment.document ? fragment.document->root.find("ordering") : nullptr;
}

Positions absolute_order(const std::vector<Fragment>& fragments, const Element& ordering,
                         std::vector<std::string>& warnings) {
  std::vector<std::string> listed = ordering.texts("name");
  ordering.find("others");
  Positions order;
  for (const Element& entry : ordering.children) {
    bool is_found = false;
    for (std::size_t i = 0; i < fragments.size(); ++i) {
      std::string name = fragment_name(fragments[i]);
      bool is_listed = !name.empty() && std::ranges::count(listed, name) > 0;
      if (entry.name == "others" ? is_listed : !is_listed || name != entry.text) continue;
      is_found = true;
      if (std::ranges::count(order, i) == 0) order.push_back(i);
    }
    if (!is_found && entry.name == "name") {
      warnings.push_back(
          fmt::format("{}: no jar has a fragment named {:?}.", entry.place, entry.text));
    }
  }
  return order;
}

// A topological sort. A fragment that comes before the others takes along all that must precede it,
// and one that comes after them all that must follow it.
class RelativeOrder {
 public:
  explicit RelativeOrder(const std::vector<Fragment>& fragments)
      : fragments_(fragments), nodes_(fragments.size()) {
    index_names();
    for (std::size_t i = 0; i < nodes_.size(); ++i) link(i);
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      if (nodes_[i].is_before_others) join(i, Group::first, &Node::predecessors);
      if (nodes_[i].is_after_others) join(i, Group::last, &Node::successors);
    }
  }

  Positions sort() {
    std::set<std::pair<Group, std::size_t>> waiting;
    for (std::size_t i = 0; i < nodes_.size(); ++i) waiting.emplace(nodes_[i].group, i);
    Positions order;
    while (!waiting.empty()) {
      auto next = std::ranges::find_if(
          waiting, [&](const auto& entry) { return nodes_[entry.second].predecessors.empty(); });
      if (next == waiting.end()) fail_on_cycle(waiting.begin()->second);
      order.push_back(next->second);
      for (std::size_t i : nodes_[next->second].successors) {
        nodes_[i].predecessors.erase(next->second);
      }
      waiting.erase(next);
    }
    return order;
  }

 private:
  enum class Group { first, others, last };

  struct Node {
    std::set<std::size_t> predecessors;
    std::set<std::size_t> successors;
    bool is_before_others = false;
    bool is_after_others = false;
    Group group = Group::others;
  };

  void index_names() {
    for (std::size_t i = 0; i < fragments_.size(); ++i) {
      std::string name = fragment_name(fragments_[i]);
      if (name.empty()) continue;
      if (auto [first, is_new] = by_name_.emplace(name, i); !is_new) {
        throw std::runtime_error(fmt::format(
            "{} and {} both have a web fragment named {:?}. If they are two versions of one "
            "library, remove one; otherwise give web.xml an <absolute-ordering>.",
            jar(first->second), jar(i), name));
      }
    }
  }

  void link(std::size_t self) {
    const Element* ordering = relative_ordering(fragments_[self]);
    if (!ordering) return;
    for (bool is_before : {true, false}) {
      const Element* side = ordering->find(is_before ? "before" : "after");
      if (!side) continue;
      Node& node = nodes_[self];
      (is_before ? node.is_before_others : node.is_after_others) = side->find("others") != nullptr;
      for (const std::string& name : side->texts("name")) {
        auto other = by_name_.find(name);
        if (other == by_name_.end()) continue;
        std::size_t earlier = is_before ? self : other->second;
        std::size_t later = is_before ? other->second : self;
        nodes_[earlier].successors.insert(later);
        nodes_[later].predecessors.insert(earlier);
      }
    }
  }

  void join(std::size_t i, Group group, std::set<std::size_t> Node::* neighbours) {
    Node& node = nodes_[i];
    if (node.group == group) return;
    if (node.group != Group::others) fail(jar(i) + " both before and after the others");
    node.group = group;
    for (std::size_t neighbour : node.*neighbours) join(neighbour, group, neighbours);
  }

  // Every fragment that is left waits for another, so walking back from any one ends in a cycle.
  [[noreturn]] void fail_on_cycle(std::size_t i) const {
    std::vector<std::string> walk;
    for (; std::ranges::count(walk, jar(i)) == 0; i = *nodes_[i].predecessors.begin()) {
      walk.push_back(jar(i));
    }
    walk.erase(walk.begin(), std::ranges::find(walk, jar(i)));
    fail(fmt::format("{} after {}", fmt::join(walk, " after "), jar(i)));
  }

  [[noreturn]] static void fail(const std::string& demand) {
    throw std::runtime_error(
        fmt::format("The web fragments' <ordering> elements put {}. Correct them, or give web.xml "
                    "an <absolute-ordering>.",
                    demand));
  }

  const std::string& jar(std::size_t i) const { return fragments_[i].source->name(); }

  const std::vector<Fragment>& fragments_;
  std::vector<Node> nodes_;
  std::map<std::string, std::size_t> by_name_;
};

}  // namespace

OrderedFragments order_fragments(const classpath::ClassPathIndex& classes, const Element* absolute,
                                 const PropertyLookup& property) {
  using Role = classpath::Source::Role;
  OrderedFragments result;
  result.is_declared = absolute != nullptr;
  if (absolute && absolute->children.empty()) return result;

  const std::string path = "META-INF/web-fragment.xml";
  std::vector<Fragment> fragments;
  for (const auto& source : classes.sources()) {
    if (source->role() == Role::classes) continue;
    Fragment& fragment = fragments.emplace_back();
    fragment.source = source.get();
    if (auto xml = source->read(path); xml && source->role() == Role::library) {
      fragment.document = parse_xml(*xml, source->name() + "!/" + path, "web-fragment", property);
    }
    if (relative_ordering(fragment)) result.is_declared = true;
  }
  Positions order = absolute ? absolute_order(fragments, *absolute, result.warnings)
                             : RelativeOrder(fragments).sort();
  for (std::size_t i : order) result.fragments.push_back(std::move(fragments[i]));
  return result;
}

}  // namespace cattery::descriptor
