#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "server/descriptor/declarations.h"

namespace cattery::descriptor {
namespace {

// What one kind of reference calls its children.
struct ReferenceKind {
  const char* element;
  const char* name;
  const char* type;
  const char* link;
  bool needs_full_server;
};

constexpr std::array<ReferenceKind, 9> kReferenceKinds{{
    {"env-entry", "env-entry-name", "env-entry-type", "", false},
    {"resource-ref", "res-ref-name", "res-type", "", false},
    {"resource-env-ref", "resource-env-ref-name", "resource-env-ref-type", "", false},
    {"message-destination-ref", "message-destination-ref-name", "message-destination-type",
     "message-destination-link", false},
    {"ejb-ref", "ejb-ref-name", "remote", "ejb-link", true},
    {"ejb-local-ref", "ejb-ref-name", "local", "ejb-link", true},
    {"service-ref", "service-ref-name", "service-interface", "", true},
    {"persistence-context-ref", "persistence-context-ref-name", "", "persistence-unit-name", true},
    {"persistence-unit-ref", "persistence-unit-ref-name", "", "persistence-unit-name", true},
}};

constexpr std::array kFullServerDefinitions{"administered-object",    "connection-factory",
                                            "context-service",        "jms-connection-factory",
                                            "jms-destination",        "mail-session",
                                            "managed-executor",       "managed-scheduled-executor",
                                            "managed-thread-factory", "message-destination"};

Reference read_reference(const Element& element, const ReferenceKind& kind) {
  Reference reference;
  reference.kind = kind.element;
  reference.name = element.require(kind.name).text;
  reference.type = element.get<std::string>(kind.type);
  if (const Element* value = element.find("env-entry-value")) reference.value = value->text;
  reference.lookup_name = element.get<std::string>("lookup-name");
  reference.mapped_name = element.get<std::string>("mapped-name");
  reference.link = element.get<std::string>(kind.link);
  for (const Element& target : element.all("injection-target")) {
    reference.injection_targets.push_back({target.require("injection-target-class").text,
                                           target.require("injection-target-name").text});
  }
  // These matter only to a transaction manager or a message broker.
  for (const char* hint : {"res-auth", "res-sharing-scope", "message-destination-usage"}) {
    element.all(hint);
  }
  return reference;
}

void read_references(const Element& root, const ReferenceKind& kind, WebApp& app) {
  for (const Element& element : root.all(kind.element)) {
    Reference reference = read_reference(element, kind);
    if (std::ranges::count(app.references, reference.name, &Reference::name) > 0) {
      element.fail(fmt::format("is the second entry named {:?}. Keep one.", reference.name));
    }
    if (kind.needs_full_server) {
      element.skip();
      app.warnings.push_back(element.remark(
          fmt::format("needs a full Jakarta EE server. Here {:?} has a value only if a <Resource> "
                      "or a <lookup-name> gives it one.",
                      reference.name)));
    }
    app.references.push_back(std::move(reference));
  }
}

void read_data_source(const Element& element, WebApp& app) {
  DataSource source{element.require("name").text, {}, {}};
  if (std::ranges::count(app.data_sources, source.name, &DataSource::name) > 0) {
    element.fail(fmt::format("is the second one named {:?}. Keep one.", source.name));
  }
  for (const Element& property : element.all("property")) {
    source.properties[property.require("name").text] =
        property.get<std::string>("value").value_or("");
  }
  for (const char* setting :
       {"class-name", "server-name", "port-number", "database-name", "url", "user", "password",
        "login-timeout", "transactional", "isolation-level", "initial-pool-size", "max-pool-size",
        "min-pool-size", "max-idle-time", "max-statements"}) {
    if (const Element* child = element.find(setting)) source.settings[setting] = child->text;
  }
  app.data_sources.push_back(std::move(source));
}

Params read_callbacks(const Element& root, std::string_view kind) {
  Params methods;
  for (const Element& element : root.all(kind)) {
    const std::string& owner = element.require("lifecycle-callback-class").text;
    const std::string& method = element.require("lifecycle-callback-method").text;
    if (methods.emplace(owner, method).first->second != method) {
      element.fail(fmt::format("is the second one for {}, which may have one. Keep one.", owner));
    }
  }
  return methods;
}

}  // namespace

void read_environment(const Element& root, WebApp& app) {
  for (const ReferenceKind& kind : kReferenceKinds) read_references(root, kind, app);
  for (const Element& element : root.all("data-source")) read_data_source(element, app);
  app.post_constructs = read_callbacks(root, "post-construct");
  app.pre_destroys = read_callbacks(root, "pre-destroy");
  for (const char* name : kFullServerDefinitions) {
    for (const Element& element : root.all(name)) {
      element.skip();
      app.warnings.push_back(
          element.remark("needs a full Jakarta EE server, and is ignored. If the app looks it up, "
                         "define it as a <Resource> in context.xml."));
    }
  }
}

}  // namespace cattery::descriptor
