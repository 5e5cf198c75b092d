#include "server/descriptor/context_xml.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "server/descriptor/xml.h"

namespace cattery::descriptor {
namespace {

namespace fs = std::filesystem;

// Hands out an element's attributes, and so knows which of them nothing took.
class Attributes {
 public:
  explicit Attributes(const Element& element)
      : element_(element), left_(element.attributes.begin(), element.attributes.end()) {
    left_.erase("description");
  }

  std::optional<std::string> take(const std::string& key) {
    auto node = left_.extract(key);
    return node ? std::optional(std::move(node.mapped())) : std::nullopt;
  }

  std::string require(const std::string& key) {
    std::string value(trim(take(key).value_or("")));
    if (value.empty()) element_.fail(fmt::format("needs the attribute {}.", key));
    return value;
  }

  // These two leave `into` as it is without such an attribute.
  void take(const std::string& key, std::optional<std::string>& into) {
    if (auto value = take(key)) into = std::move(value);
  }
  void take(const std::string& key, bool& into) {
    if (take(key)) into = element_.flag(key, into);
  }

  void drop(std::initializer_list<const char*> keys) {
    for (const char* key : keys) left_.erase(key);
  }

  const Params& left() const { return left_; }
  Params take_all() { return std::exchange(left_, {}); }

 private:
  const Element& element_;
  Params left_;
};

AddressValve read_address_valve(const Element& element, Attributes& attributes, bool is_cidr) {
  AddressValve valve{element.place, is_cidr, attributes.take("allow").value_or(""),
                     attributes.take("deny").value_or("")};
  if ((valve.allow + valve.deny).find("${") != std::string::npos) {
    element.fail("has a ${placeholder} without a value. Set that property or variable.");
  }
  if (auto status = attributes.take("denyStatus")) {
    valve.deny_status = element.number(*status);
    if (valve.deny_status < 400 || valve.deny_status > 599) {
      element.fail("needs a denyStatus from 400 to 599.");
    }
  }
  attributes.take("addConnectorPort", valve.add_connector_port);
  attributes.take("usePeerAddress", valve.use_peer_address);
  attributes.drop({"asyncSupported"});
  if (!element.flag("invalidAuthenticationWhenDeny", false)) {
    attributes.drop({"invalidAuthenticationWhenDeny"});
  }
  for (const auto& [name, value] : attributes.left()) {
    element.fail(
        fmt::format("guards the app, and this server cannot honour its attribute {}. "
                    "Check its spelling, or remove it.",
                    name));
  }
  return valve;
}

bool holds_guard(const Element& element) {
  const std::string name = lower_case(element.name);
  return name == "valve" || name == "realm" ||
         element.attribute("className").starts_with("org.apache.catalina.valves.") ||
         std::ranges::any_of(element.children, holds_guard);
}

class ContextReader {
 public:
  ContextReader(const std::vector<std::string>& waived, Context& context)
      : waived_(waived), context_(context), settings_(context.settings) {}

  void read(const Element& root) {
    visit(root, &ContextReader::read_attributes);
    each(root, "Parameter", &ContextReader::read_parameter);
    each(root, "Environment", &ContextReader::read_environment_entry);
    each(root, "Resource", &ContextReader::read_resource);
    each(root, "ResourceLink", &ContextReader::read_link);
    each(root, "Loader", &ContextReader::read_loader);
    each(root, "CookieProcessor", &ContextReader::read_cookie_processor);
    each(root, "Resources", &ContextReader::read_resources);
    each(root, "Valve", &ContextReader::read_valve);
    each(root, "Realm", &ContextReader::read_guard);
    for (const Element* element : root.unread()) {
      if (holds_guard(*element)) {
        element->fail(
            "has no meaning here, so the valve or realm in it would guard nothing. Write <Valve> "
            "or <Realm> directly inside the outermost <Context>.");
      }
      // These tune Tomcat's own deployer and scanner, so an app behaves the same without them.
      if (element->name == "JarScanner" || element->name == "WatchedResource") continue;
      warn(*element, "is a Tomcat setting, and is ignored.");
    }
  }

 private:
  using Read = void (ContextReader::*)(const Element&, Attributes&);

  void each(const Element& parent, std::string_view child, Read how) {
    for (const Element& element : parent.all(child)) visit(element, how);
  }

  // No message quotes a value, since it may be a password.
  void visit(const Element& element, Read how) {
    Attributes attributes(element);
    (this->*how)(element, attributes);
    for (const auto& [name, value] : element.attributes) {
      if (attributes.left().contains(name)) {
        warn(element, fmt::format("has the attribute {}, which is ignored.", name));
      } else if (value.find('}', value.find("${")) != std::string::npos) {
        warn(element, fmt::format("has a ${{placeholder}} in {} that no system property or "
                                  "environment variable fills. It stays as it is written.",
                                  name));
      }
    }
  }

  void read_attributes(const Element& element, Attributes& attributes) {
    if (attributes.take("altDDName")) {
      element.fail("has altDDName, but only WEB-INF/web.xml is read. Move the descriptor there.");
    }
    attributes.take("crossContext", settings_.cross_context);
    attributes.take("cookies", settings_.cookies);
    attributes.take("useHttpOnly", settings_.use_http_only);
    attributes.take("sessionCookieName", settings_.session_cookie_name);
    attributes.take("sessionCookiePath", settings_.session_cookie_path);
    attributes.take("sessionCookieDomain", settings_.session_cookie_domain);
    attributes.take("sessionCookiePathUsesTrailingSlash",
                    settings_.session_cookie_path_uses_trailing_slash);
    attributes.take("allowCasualMultipartParsing", settings_.allow_casual_multipart_parsing);
    attributes.take("preemptiveAuthentication", settings_.preemptive_authentication);
    attributes.take("useRelativeRedirects", settings_.use_relative_redirects);
    attributes.take("alwaysAccessSession", settings_.always_access_session);
    // The deployer has seen to these, or has no use for them.
    attributes.drop({"antiJARLocking", "antiResourceLocking", "copyXML", "debug", "docBase",
                     "override", "path", "reloadable", "unpackWAR"});
  }

  static Context::Value read_value(Attributes& attributes) {
    Context::Value value{attributes.require("name"), attributes.take("value").value_or(""),
                         attributes.take("type")};
    attributes.take("override", value.overridable);
    return value;
  }

  void read_parameter(const Element&, Attributes& attributes) {
    context_.parameters.push_back(read_value(attributes));
  }

  void read_environment_entry(const Element& element, Attributes& attributes) {
    Context::Value value = read_value(attributes);
    const auto earlier = std::ranges::find(context_.environment, value.name, &Context::Value::name);
    if (earlier == context_.environment.end()) {
      if (is_new_name(element, value.name)) context_.environment.push_back(std::move(value));
    } else if (earlier->overridable) {
      *earlier = std::move(value);
    }
  }

  void read_resource(const Element& element, Attributes& attributes) {
    Resource resource{attributes.require("name"), attributes.take_all()};
    if (is_new_name(element, resource.name)) settings_.resources.push_back(std::move(resource));
  }

  void read_link(const Element& element, Attributes& attributes) {
    ResourceLink link{attributes.require("name"), attributes.require("global"),
                      attributes.take("type")};
    attributes.drop({"auth"});
    if (attributes.take("factory")) {
      element.fail("has a factory, which a link cannot have here. Define a <Resource> instead.");
    }
    if (is_new_name(element, link.name)) settings_.resource_links.push_back(std::move(link));
  }

  // As on Tomcat, the first stays, so conf/context.xml can replace what a WAR brings.
  bool is_new_name(const Element& element, const std::string& name) {
    const auto [first, is_new] = names_.emplace(name, element.place);
    if (!is_new) {
      warn(element, fmt::format("is ignored, since {} defines {:?}.", first->second, name));
    }
    return is_new;
  }

  void read_loader(const Element& element, Attributes& attributes) {
    if (attributes.take("delegate")) settings_.delegate = element.flag("delegate", false);
    attributes.drop({"reloadable"});
  }

  void read_cookie_processor(const Element& element, Attributes& attributes) {
    if (element.attribute("className").ends_with(".Rfc6265CookieProcessor")) {
      attributes.drop({"className"});
    }
    attributes.take("partitioned", settings_.partitioned_cookies);
    const std::optional<std::string> given = attributes.take("sameSiteCookies");
    if (!given) return;
    const std::string word = element.one_of({"Lax", "None", "Strict", "Unset"}, trim(*given));
    settings_.same_site_cookies = word == "Unset" ? std::nullopt : std::optional(word);
  }

  void read_resources(const Element& element, Attributes& attributes) {
    attributes.drop({"cacheMaxSize", "cacheObjectMaxSize", "cacheTtl", "cachingAllowed"});
    if (element.attribute("className").ends_with(".StandardRoot")) attributes.drop({"className"});
    each(element, "PreResources", &ContextReader::read_mount);
    each(element, "JarResources", &ContextReader::read_mount);
    each(element, "PostResources", &ContextReader::read_mount);
  }

  void read_mount(const Element& element, Attributes& attributes) {
    const std::string kind = attributes.require("className");
    const fs::path inside = attributes.take("internalPath").value_or("/");
    fs::path from = attributes.require("base");
    if (inside.has_relative_path()) from /= inside.relative_path();
    const fs::path to =
        fs::path("/" + attributes.take("webAppMount").value_or("")).lexically_normal();
    attributes.drop({"readOnly"});
    const bool is_plain = kind.ends_with(".DirResourceSet") || kind.ends_with(".FileResourceSet");
    if (!is_plain || !(to / "").native().starts_with("/WEB-INF/")) {
      return warn(element,
                  "is ignored. Only a DirResourceSet or a FileResourceSet can be "
                  "mounted, and only inside /WEB-INF.");
    }
    context_.mounts.push_back(
        {element.place, from, to.relative_path(), element.name == "PreResources"});
  }

  void read_valve(const Element& element, Attributes& attributes) {
    const std::string name = element.attribute("className");
    if (name == "org.apache.catalina.valves.AccessLogValve") {
      attributes.take_all();
      return warn(element,
                  "is an AccessLogValve, and is ignored. logs/access.log has all requests.");
    }
    const bool is_cidr = name == "org.apache.catalina.valves.RemoteCIDRValve";
    if (!is_cidr && name != "org.apache.catalina.valves.RemoteAddrValve") {
      return read_guard(element, attributes);
    }
    attributes.drop({"className"});
    settings_.address_valves.push_back(read_address_valve(element, attributes, is_cidr));
  }

  void read_guard(const Element& element, Attributes& attributes) {
    const std::string name = attributes.require("className");
    attributes.take_all();
    element.skip();
    if (std::ranges::count(waived_, name) == 0) {
      context_.missing_guards.push_back(element.remark(name));
    } else {
      warn(element, name + " is left out, as deploy.waive allows.");
    }
  }

  void warn(const Element& element, std::string_view problem) {
    context_.warnings.push_back(element.remark(problem));
  }

  const std::vector<std::string>& waived_;
  Context& context_;
  ContextSettings& settings_;
  Params names_;  // From a JNDI name to where it is defined.
};

Document parse_context(const ServerFile& file, const PropertyLookup& property) {
  return parse_xml(file.text, file.name, "Context", property);
}

}  // namespace

void Context::apply_to(WebApp& app) const {
  app.context = settings;
  app.warnings.insert(app.warnings.end(), warnings.begin(), warnings.end());
  std::set<std::string> fixed;
  for (const Value& parameter : parameters) {
    app.context_params.emplace(parameter.name, parameter.text);
    if (!parameter.overridable && fixed.insert(parameter.name).second) {
      app.context_params[parameter.name] = parameter.text;
    }
  }
  for (const Value& entry : environment) {
    const auto declared = std::ranges::find(app.references, entry.name, &Reference::name);
    Reference& reference =
        declared == app.references.end() ? app.references.emplace_back() : *declared;
    if (entry.overridable && (reference.value || reference.lookup_name)) continue;
    reference.kind = "env-entry";
    reference.name = entry.name;
    reference.value = entry.text;
    reference.lookup_name.reset();
    reference.from_context = true;
    if (entry.type) reference.type = entry.type;
  }
}

Context read_context(const fs::path& root, const ContextSources& sources,
                     const PropertyLookup& property) {
  const std::optional<Document> own =
      sources.own ? parse_context(*sources.own, property)
                  : open_xml(root, "META-INF/context.xml", "Context", property);
  Context context;
  ContextReader reader(sources.waived, context);
  if (!own || !own->root.flag("override", false)) {
    for (const ServerFile& file : sources.defaults) reader.read(parse_context(file, property).root);
  }
  if (own) reader.read(own->root);
  return context;
}

std::string doc_base_of(const ServerFile& context, const PropertyLookup& property) {
  return parse_context(context, property).root.attribute("docBase");
}

}  // namespace cattery::descriptor
