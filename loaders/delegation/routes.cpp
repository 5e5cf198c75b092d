#include "loaders/delegation/routes.h"

#include <algorithm>
#include <array>

namespace cattery::delegation {
namespace {

struct Visible {
  // A package with its sub-packages, a package alone ("/*"), a class, or a service file.
  std::string_view name;
  Share share;
};

// What apps may see of the common loader. The first entry that covers a path decides.
constexpr auto kCommon = std::to_array<Visible>({
    {"jakarta/annotation", Share::fixed},
    {"jakarta/el", Share::fixed},
    {"jakarta/servlet", Share::fixed},
    {"jakarta/websocket", Share::fixed},

    // Compiled pages link against these, and web.xml files name the servlet.
    {"org/apache/el", Share::fixed},
    {"org/apache/jasper/JasperException", Share::fixed},
    {"org/apache/jasper/el", Share::fixed},
    {"org/apache/jasper/runtime", Share::fixed},
    {"org/apache/jasper/servlet/JspServlet", Share::fixed},
    {"org/apache/tomcat/InstanceManager", Share::fixed},

    // Our own classes. The ones in a bundled Tomcat work only inside Catalina.
    {"org/apache/catalina", Share::fixed},
    {"org/apache/tomcat/websocket/server/WsHttpUpgradeHandler", Share::fixed},
    {"org/apache/tomcat/websocket/server/WsServerContainer", Share::fixed},

    // An app that bundles a Tomcat of another version needs that version's utilities with it.
    {"org/apache/juli/logging", Share::offered},
    {"org/apache/tomcat/*", Share::offered},
    {"org/apache/tomcat/util", Share::offered},

    // The APIs find their implementations through the context loader.
    {"META-INF/services/jakarta.el.ExpressionFactory", Share::offered},
    {"META-INF/services/jakarta.websocket.ContainerProvider", Share::offered},
    {"META-INF/services/jakarta.websocket.server.ServerEndpointConfig$Configurator", Share::fixed},
    {"cattery/websocket", Share::fixed},
});

constexpr std::string_view kClassSuffix = ".class";

std::string replaced(std::string_view text, char from, char to) {
  std::string result(text);
  std::ranges::replace(result, from, to);
  return result;
}

bool is_within(std::string_view path, std::string_view folder) {
  return path.starts_with(folder) && (path.size() == folder.size() || path[folder.size()] == '/');
}

bool covers(std::string_view name, std::string_view path) {
  if (name.ends_with("/*")) {
    name.remove_suffix(1);
    return path.starts_with(name) && path.find('/', name.size()) == std::string_view::npos;
  }
  if (!path.starts_with(name)) return false;
  const std::string_view rest = path.substr(name.size());
  return rest.empty() || rest[0] == '/' || rest[0] == '$' || rest == kClassSuffix;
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

Share share_of(std::string_view path) {
  for (const Visible& visible : kCommon) {
    if (covers(visible.name, path)) return visible.share;
  }
  return Share::hidden;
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
  if (share_of(path) == Share::fixed) return Route::parent_first;
  const Rule* rule = rule_for(path);
  return rule ? rule->route : otherwise_;
}

std::string Routes::reason(std::string_view path) const {
  if (share_of(path) == Share::fixed) return "the server's copy comes first, whatever the settings";
  if (const Rule* rule = rule_for(path)) {
    constexpr std::array kLists{"child_first", "parent_first", "hidden"};
    return std::string("loader.") + kLists.at(static_cast<std::size_t>(rule->route)) + " lists " +
           replaced(rule->folder, '/', '.');
  }
  return otherwise_ == Route::child_first ? "loader.delegation is child-first"
                                          : "loader.delegation is parent-first";
}

const Routes::Rule* Routes::rule_for(std::string_view path) const {
  if (const std::string_view type = service_of_path(path); !type.empty()) {
    const std::string type_path = path_of_class(type);
    // Apps bring their own providers of the APIs' services, in the order that the policy gives.
    return share_of(type_path) == Share::fixed ? nullptr : rule_for(type_path);
  }
  for (const Rule& rule : rules_) {
    if (is_within(path, rule.folder)) return &rule;
  }
  return nullptr;
}

bool Routes::hides_anything() const {
  return std::ranges::find(rules_, Route::child_only, &Rule::route) != rules_.end();
}

}  // namespace cattery::delegation
