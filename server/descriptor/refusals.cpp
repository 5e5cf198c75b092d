#include "server/descriptor/refusals.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <stdexcept>

#include "server/descriptor/context_xml.h"
#include "server/descriptor/initializers.h"

namespace cattery::descriptor {

enum class Refusals::Need { javax, guard, tomcat };

std::string_view Refusals::explain(Need need) {
  switch (need) {
    case Need::javax:
      return "The javax.servlet API. Set deploy.convert_javax to always for this app, or build it "
             "for jakarta.servlet.";
    case Need::guard:
      return "A valve or realm of Tomcat's, which may be guarding the app. If the app is safe "
             "without it, list its class in deploy.waive.";
    case Need::tomcat:
      return "A class of Tomcat's own. Remove it, or use a filter or servlet that is not tied to "
             "Tomcat.";
  }
  throw std::logic_error("unknown need");
}

namespace {

// Whether a descriptor may name this class of Tomcat's.
bool is_supplied(std::string_view name) {
  static const std::set<std::string_view> supplied{
      "org.apache.catalina.filters.CorsFilter",
      "org.apache.catalina.filters.ExpiresFilter",
      "org.apache.catalina.filters.HttpHeaderSecurityFilter",
      "org.apache.catalina.filters.RemoteAddrFilter",
      "org.apache.catalina.filters.RemoteCIDRFilter",
      "org.apache.catalina.filters.RemoteIpFilter",
      "org.apache.catalina.filters.RequestDumperFilter",
      "org.apache.catalina.filters.SetCharacterEncodingFilter",
      "org.apache.catalina.servlets.DefaultServlet",
      "org.apache.jasper.servlet.JspServlet"};
  return supplied.contains(name);
}

std::string cite(const Element& element) {
  return fmt::format("{}: <{}>{}", element.place, element.name, element.text);
}

std::string cite(std::string_view owner, std::string_view annotation) {
  return fmt::format("{}: @{}", owner, annotation.substr(annotation.rfind('.') + 1));
}

std::set<std::string> component_classes(const WebApp& app) {
  std::set<std::string> names(app.listeners.begin(), app.listeners.end());
  for (const Servlet& servlet : app.servlets) {
    if (servlet.class_name && servlet.enabled.value_or(true)) names.insert(*servlet.class_name);
  }
  for (const Filter& filter : app.filters) {
    if (filter.class_name) names.insert(*filter.class_name);
  }
  return names;
}

}  // namespace

void Refusals::add(Need need, std::string evidence) {
  std::vector<std::string>& known = evidence_[need];
  if (std::ranges::count(known, evidence) == 0) known.push_back(std::move(evidence));
}

void Refusals::check_descriptor(const Document& descriptor) {
  const Element& root = descriptor.root;
  for (const std::string kind : {"servlet", "filter", "listener"}) {
    for (const Element& component : root.all(kind)) {
      if (const Element* name = component.find(kind + "-class")) check_class_name(*name);
    }
  }
}

void Refusals::check_class_name(const Element& element) {
  const std::string& name = element.text;
  if (is_supplied(name) || (starts_bundled_engine(name) && element.name == "listener-class"))
    return;
  if (name.starts_with("org.apache.catalina.") || name.starts_with("org.apache.jasper.") ||
      name.starts_with("org.apache.tomcat.")) {
    add(Need::tomcat, cite(element));
  }
}

void Refusals::check_context(const Context& context) {
  for (const std::string& guard : context.missing_guards) add(Need::guard, guard);
}

void Refusals::check_classes(ClassCatalog& catalog,
                             const std::vector<const classpath::Source*>& sources, WebApp& app) {
  std::set<std::string> components = component_classes(app);
  for (const std::string& name : components) check_component(catalog, name);
  bool uses_jakarta = !initializer_names(sources).empty() ||
                      std::ranges::any_of(components, [&](const std::string& name) {
                        return catalog.is_built_on(name, "jakarta.servlet.");
                      });
  check_javax(catalog, sources, uses_jakarta, app);
}

void Refusals::check_component(ClassCatalog& catalog, const std::string& name) {
  if (catalog.is_built_on(name, "javax.servlet.") &&
      !catalog.is_built_on(name, "jakarta.servlet.")) {
    add(Need::javax, name + " is built on it");
  }
  for (const ClassSummary* summary : catalog.lineage(name)) {
    const std::string& base = summary->super_name;
    if (base.starts_with("org.apache.catalina.") && !is_supplied(base) && !catalog.find(base)) {
      add(Need::tomcat, fmt::format("{} extends {}", summary->name, base));
    }
  }
}

// Libraries often carry support for both APIs, so theirs counts only if nothing else would start.
void Refusals::check_javax(const ClassCatalog& catalog,
                           const std::vector<const classpath::Source*>& sources, bool uses_jakarta,
                           WebApp& app) {
  auto found = [&](const classpath::Source& source, const std::string& evidence) {
    if (!uses_jakarta || source.role() == classpath::Source::Role::classes) {
      add(Need::javax, evidence);
    } else {
      app.warnings.push_back(evidence + " is ignored, since it is for javax.servlet.");
    }
  };
  for (const classpath::Source* source : sources) {
    if (source->find("META-INF/services/javax.servlet.ServletContainerInitializer") &&
        !source->find("META-INF/services/jakarta.servlet.ServletContainerInitializer")) {
      found(*source, source->name() + ": a ServletContainerInitializer");
    }
  }
  if (app.metadata_complete) return;
  constexpr std::string_view kJavax = "javax";
  for (const ScannedClass& scanned : catalog.scanned()) {
    for (const std::string& type : scanned.summary->annotations) {
      if (type.starts_with("javax.servlet.annotation.Web") &&
          !scanned.summary->has("jakarta" + type.substr(kJavax.size()))) {
        found(*scanned.source, cite(scanned.place(), type));
      }
    }
  }
}

void Refusals::enforce() const {
  if (evidence_.empty()) return;
  std::string message = "The app needs what this server does not provide.";
  for (const auto& [need, places] : evidence_) {
    message += fmt::format("\n  {}\n    {}", explain(need), fmt::join(places, "\n    "));
  }
  throw std::runtime_error(message);
}

}  // namespace cattery::descriptor
