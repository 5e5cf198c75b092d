#include "server/descriptor/refusals.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>
#include <stdexcept>

#include "server/descriptor/initializers.h"

namespace cattery::descriptor {

enum class Refusals::Need { javax, security, jsp, naming, callbacks, websocket, tomcat };

std::string_view Refusals::explain(Need need) {
  switch (need) {
    case Need::javax:
      return "The javax.servlet API. Build the app for jakarta.servlet, or convert the WAR with "
             "Apache's jakartaee-migration tool.";
    case Need::security:
      return "Container-managed security; without it the app would be open to everyone. Protect "
             "the app with a filter instead.";
    case Need::jsp:
      return "JSP pages. Replace them with servlets.";
    case Need::naming:
      return "JNDI resources and their injection. Create the resources in the app, and pass "
             "settings as context parameters.";
    case Need::callbacks:
      return "Lifecycle callbacks named in a descriptor. Call them from init() and destroy().";
    case Need::websocket:
      return "WebSocket endpoints. Remove them, or leave their jar out of an <absolute-ordering>.";
    case Need::tomcat:
      return "Tomcat's own components. Remove them, or use a filter or servlet that is not tied to "
             "Tomcat. For static files, map the servlet \"default\" without naming a class.";
  }
  throw std::logic_error("unknown need");
}

namespace {

constexpr std::array kSecurityElements{"security-constraint", "login-config",
                                       "deny-uncovered-http-methods"};
constexpr std::array kNamingElements{"administered-object",
                                     "connection-factory",
                                     "context-service",
                                     "data-source",
                                     "ejb-local-ref",
                                     "ejb-ref",
                                     "env-entry",
                                     "jms-connection-factory",
                                     "jms-destination",
                                     "mail-session",
                                     "managed-executor",
                                     "managed-scheduled-executor",
                                     "managed-thread-factory",
                                     "message-destination",
                                     "message-destination-ref",
                                     "persistence-context-ref",
                                     "persistence-unit-ref",
                                     "resource-env-ref",
                                     "resource-ref",
                                     "service-ref"};
constexpr std::array kNamingAnnotations{"jakarta.annotation.Resource",
                                        "jakarta.annotation.Resources",
                                        "jakarta.annotation.sql.DataSourceDefinition",
                                        "jakarta.ejb.EJB",
                                        "jakarta.persistence.PersistenceContext",
                                        "jakarta.persistence.PersistenceUnit",
                                        "jakarta.xml.ws.WebServiceRef"};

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

bool is_built_on(ClassCatalog& catalog, const std::string& name, std::string_view package) {
  const ClassSummary* summary = catalog.find(name);
  return summary && std::ranges::any_of(catalog.supertypes(*summary), [&](std::string_view type) {
           return type.starts_with(package);
         });
}

}  // namespace

void Refusals::add(Need need, std::string evidence) {
  std::vector<std::string>& known = evidence_[need];
  if (std::ranges::count(known, evidence) == 0) known.push_back(std::move(evidence));
}

void Refusals::check_descriptor(const Document& descriptor) {
  const Element& root = descriptor.root;
  auto refuse_all = [&](Need need, const auto& names) {
    for (const char* name : names) {
      for (const Element& element : root.all(name)) add(need, cite(element));
    }
  };
  refuse_all(Need::security, kSecurityElements);
  refuse_all(Need::naming, kNamingElements);
  refuse_all(Need::callbacks, std::array{"post-construct", "pre-destroy"});

  bool has_own_jsp_servlet = false;
  for (const std::string kind : {"servlet", "filter", "listener"}) {
    for (const Element& component : root.all(kind)) {
      if (const Element* page = component.find("jsp-file")) add(Need::jsp, cite(*page));
      if (const Element* name = component.find(kind + "-class")) {
        check_class_name(*name);
        if (component.get<std::string>("servlet-name") == "jsp") has_own_jsp_servlet = true;
      }
    }
  }
  for (const Element& mapping : root.all("servlet-mapping")) {
    const Element& name = mapping.require("servlet-name");
    if (name.text == "jsp" && !has_own_jsp_servlet) add(Need::jsp, cite(name));
  }
}

void Refusals::check_class_name(const Element& element) {
  const std::string& name = element.text;
  if (starts_bundled_tomcat(name) && element.name == "listener-class") return;
  if (name.starts_with("org.apache.jasper.")) add(Need::jsp, cite(element));
  if (name.starts_with("org.apache.catalina.") || name.starts_with("org.apache.tomcat.")) {
    add(Need::tomcat, cite(element));
  }
}

void Refusals::check_context_xml(const Document& context) {
  for (auto [name, need] : {std::pair{"Realm", Need::security},
                            {"Valve", Need::tomcat},
                            {"Listener", Need::tomcat},
                            {"Resource", Need::naming},
                            {"ResourceLink", Need::naming},
                            {"Environment", Need::naming}}) {
    for (const Element& element : context.root.all(name)) add(need, cite(element));
  }
}

void Refusals::check_files(const std::filesystem::path& root, WebApp& app) {
  if (const char* path = "WEB-INF/tomcat-web.xml"; exists(root / path)) add(Need::tomcat, path);
  std::set<std::string> pages;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(root)) {
    if (entry.path().extension() == ".jsp" || entry.path().extension() == ".jspx") {
      pages.insert(entry.path().lexically_relative(root));
    }
  }
  if (pages.empty()) return;
  app.warnings.push_back(
      fmt::format("This server does not run JSP pages, and the app has {}: {}{}.", pages.size(),
                  *pages.begin(), pages.size() == 1 ? "" : " and others"));
}

void Refusals::check_classes(ClassCatalog& catalog,
                             const std::vector<const classpath::Source*>& sources, WebApp& app) {
  std::set<std::string> components = component_classes(app);
  for (const std::string& name : components) check_component(catalog, name, !app.metadata_complete);
  for (const ScannedClass& scanned : catalog.scanned()) {
    constexpr std::string_view kEndpoint = "jakarta.websocket.server.ServerEndpoint";
    if (scanned.summary->has(kEndpoint)) add(Need::websocket, cite(scanned.place(), kEndpoint));
  }
  bool uses_jakarta = !initializer_names(sources).empty() ||
                      std::ranges::any_of(components, [&](const std::string& name) {
                        return is_built_on(catalog, name, "jakarta.servlet.");
                      });
  check_javax(catalog, sources, uses_jakarta, app);
}

void Refusals::check_component(ClassCatalog& catalog, const std::string& name,
                               bool reads_annotations) {
  if (is_built_on(catalog, name, "javax.servlet.") &&
      !is_built_on(catalog, name, "jakarta.servlet.")) {
    add(Need::javax, name + " is built on it");
  }
  if (!reads_annotations) return;
  for (const ClassSummary* summary : catalog.lineage(name)) {
    constexpr std::string_view kSecurity = "jakarta.servlet.annotation.ServletSecurity";
    if (summary->has(kSecurity)) add(Need::security, cite(summary->name, kSecurity));
    for (std::string_view annotation : kNamingAnnotations) {
      if (summary->has_anywhere(annotation)) add(Need::naming, cite(summary->name, annotation));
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
