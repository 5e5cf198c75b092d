#include "loaders/delegation/routes.h"

#include <algorithm>
#include <array>

namespace cattery::delegation {
namespace {

// What apps may see of the common loader. The server and its apps must agree on these classes, so
// no policy reorders or hides them.
constexpr std::array<std::string_view, 2> kCommonApi = {
    "jakarta/annotation",
    "jakarta/servlet",
};

constexpr std::string_view kClassSuffix = ".class";

std::string replaced(std::string_view text, char from, char to) {
  std::string result(text);
  std::ranges::replace(result, from, to);
  return result;
}

bool is_within(std::string_view path, std::string_view folder) {
  return path.starts_with(folder) && (path.size() == folder.size() || path[folder.size()] == '/');
}

}  // namespace

std::string path_of_class(std::string_view name) {
  return replaced(name, '.', '/').append(kClassSuffix);
}

std::string class_of_path(std::string_view path) {
  return replaced(path.substr(0, path.size() - kClassSuffix.size()), '/', '.');
}

std::string_view service_of_path(std::string_view path) {
  constexpr std::string_view kServices = "META-INF/services/";
  return path.starts_with(kServices) ? path.substr(kServices.size()) : std::string_view();
}

bool is_common_api(std::string_view path) {
  return std::ranges::any_of(kCommonApi,
                             [&](std::string_view api) { return is_within(path, api); });
}

Routes::Routes(const Policy& policy)
    : otherwise_(policy.order == Order::child_first ? Route::child_first : Route::parent_first) {
  const auto add = [this](const std::vector<std::string>& packages, Route route) {
    for (const std::string& name : packages) rules_.push_back({replaced(name, '.', '/'), route});
  };
  add(policy.hidden, Route::child_only);
  add(policy.parent_first, Route::parent_first);
  add(policy.child_first, Route::child_first);
  // For a package in two lists, hidden comes before parent-first, and that before child-first.
  std::ranges::sort(rules_, std::greater(),
                    [](const Rule& rule) { return std::pair(rule.folder.size(), rule.route); });
}

Route Routes::of(std::string_view path) const {
  if (is_common_api(path)) return Route::parent_first;
  if (const std::string_view type = service_of_path(path); !type.empty()) {
    const std::string type_path = path_of_class(type);
    // Apps bring their own providers of the APIs' services, in the order that the policy gives.
    return is_common_api(type_path) ? otherwise_ : of(type_path);
  }
  for (const Rule& rule : rules_) {
    if (is_within(path, rule.folder)) return rule.route;
  }
  return otherwise_;
}

bool Routes::hides_anything() const {
  return std::ranges::find(rules_, Route::child_only, &Rule::route) != rules_.end();
}

}  // namespace cattery::delegation
