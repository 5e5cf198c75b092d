#include "server/descriptor/web_xml.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <set>

namespace cattery::descriptor {
namespace {

using Words = std::set<std::string_view>;

std::string in_case(std::string text, int (*convert)(int)) {
  for (char& c : text) c = static_cast<char>(convert(static_cast<unsigned char>(c)));
  return text;
}

std::vector<std::string> constants(const Element& parent, std::string_view child,
                                   const Words& valid) {
  std::set<std::string> found;
  for (const Element& element : parent.all(child)) {
    std::string constant = in_case(element.text, toupper);
    if (!valid.contains(constant)) {
      element.fail(fmt::format("has {:?}. Use one of {}.", element.text, fmt::join(valid, ", ")));
    }
    found.insert(constant);
  }
  return {found.begin(), found.end()};
}

class DescriptorReader {
 public:
  DescriptorReader(const Document& document, Part& part)
      : document_(document), root_(document.root), part_(part), app_(part.app) {}

  void read() {
    read_version();
    read_settings();
    for (const Element& element : root_.all("servlet")) read_servlet(element);
    for (const Element& element : root_.all("servlet-mapping")) read_servlet_mapping(element);
    for (const Element& element : root_.all("filter")) {
      read_component(element, "filter", app_.filters);
    }
    for (const Element& element : root_.all("filter-mapping")) read_filter_mapping(element);
    for (const Element& element : root_.all("listener")) {
      app_.listeners.push_back(element.require("listener-class").text);
    }
    for (const Element& element : root_.all("error-page")) read_error_page(element);
    if (const Element* element = root_.find("session-config")) read_session(*element);
    warn_of_unread();
  }

 private:
  void read_version() {
    static const Words known{"2.2", "2.3", "2.4", "2.5", "3.0", "3.1", "4.0", "5.0", "6.0", "6.1"};
    std::string version = root_.attribute("version");
    for (std::string_view old : {"2.2", "2.3"}) {
      if (version.empty() && document_.public_id.find(old) != std::string::npos) version = old;
    }
    if (known.contains(version)) {
      app_.major_version = version[0] - '0';
      app_.minor_version = version[2] - '0';
    } else if (!version.empty()) {
      warn(root_, fmt::format("has the unknown version {:?}, and is read as 6.1.", version));
    }
  }

  void read_settings() {
    app_.metadata_complete = root_.flag("metadata-complete", false);
    app_.distributable = root_.find("distributable") != nullptr;
    if (auto names = root_.texts("display-name"); !names.empty()) app_.display_name = names.front();
    app_.request_encoding = root_.get<std::string>("request-character-encoding");
    app_.response_encoding = root_.get<std::string>("response-character-encoding");
    app_.context_params = read_pairs(root_, "context-param", "param-name", "param-value");
    for (const Element& mapping : root_.all("mime-mapping")) {
      std::string extension = in_case(mapping.require("extension").text, tolower);
      if (extension.starts_with('.')) extension.erase(0, 1);
      app_.mime_mappings[extension] = mapping.require("mime-type").text;
    }
    for (const Element& list : root_.all("welcome-file-list")) {
      for (std::string& file : list.texts("welcome-file")) {
        if (file.starts_with('/')) file.erase(0, 1);
        if (!file.empty()) app_.welcome_files.push_back(file);
      }
    }
    for (const Element& list : root_.all("locale-encoding-mapping-list")) {
      app_.locale_encodings.merge(
          read_pairs(list, "locale-encoding-mapping", "locale", "encoding"));
    }
    for (const Element& role : root_.all("security-role")) {
      for (const std::string& name : role.texts("role-name")) app_.roles.push_back(name);
    }
  }

  Params read_pairs(const Element& parent, std::string_view pair, std::string_view key,
                    std::string_view value) {
    Params pairs;
    for (const Element& element : parent.all(pair)) {
      const std::string& name = element.require(key).text;
      std::string text = element.get<std::string>(value).value_or("");
      // Which of two wins is not specified. Apps are used to Tomcat's choice.
      bool last_wins = pair != "init-param";
      auto [known, is_new] = pairs.emplace(name, text);
      if (is_new || known->second == text) continue;
      if (last_wins) known->second = text;
      warn(element, fmt::format("sets {:?} again, and {}. Keep one.", name,
                                last_wins ? "replaces the earlier value" : "is ignored"));
    }
    return pairs;
  }

  template <class Kind>
  Kind& read_component(const Element& element, const std::string& kind, std::vector<Kind>& into) {
    Kind component;
    component.name = element.require(kind + "-name").text;
    component.class_name = element.get<std::string>(kind + "-class");
    component.init_params = read_pairs(element, "init-param", "param-name", "param-value");
    component.async_supported = element.get<bool>("async-supported");

    auto earlier = std::ranges::find(into, component.name, &Kind::name);
    if (earlier == into.end()) return into.emplace_back(std::move(component));
    if (earlier->class_name != component.class_name) {
      element.fail(fmt::format("is the second one named {:?}. Rename one.", component.name));
    }
    warn(element, fmt::format("replaces an earlier one named {:?}. Keep one.", component.name));
    return *earlier = std::move(component);
  }

  void read_servlet(const Element& element) {
    Servlet& servlet = read_component(element, "servlet", app_.servlets);
    if (element.find("load-on-startup")) {
      servlet.load_on_startup = element.get<int>("load-on-startup").value_or(0);
    }
    servlet.enabled = element.get<bool>("enabled");
    servlet.role_refs = read_pairs(element, "security-role-ref", "role-name", "role-link");
    for (auto& [name, link] : servlet.role_refs) {
      if (link.empty()) link = name;
    }
    if (const Element* config = element.find("multipart-config")) {
      servlet.multipart = {config->get<std::string>("location").value_or(""),
                           config->get<std::int64_t>("max-file-size").value_or(-1),
                           config->get<std::int64_t>("max-request-size").value_or(-1),
                           config->get<int>("file-size-threshold").value_or(0)};
    }
  }

  void read_servlet_mapping(const Element& element) {
    const std::string& name = element.require("servlet-name").text;
    if (element.all("url-pattern").empty()) element.fail("needs a <url-pattern>.");
    for (const Element& pattern : element.all("url-pattern")) {
      part_.patterns.push_back({name, pattern.text, pattern.place});
    }
  }

  void read_filter_mapping(const Element& element) {
    FilterMapping mapping{
        element.require("filter-name").text, element.texts("url-pattern"),
        element.texts("servlet-name"),
        constants(element, "dispatcher", {"ASYNC", "ERROR", "FORWARD", "INCLUDE", "REQUEST"})};
    if (mapping.url_patterns.empty() && mapping.servlet_names.empty()) {
      element.fail("needs a <url-pattern> or a <servlet-name>.");
    }
    part_.filter_mappings.push_back({std::move(mapping), element.place});
  }

  void read_error_page(const Element& element) {
    const Element& location = element.require("location");
    ErrorPage page{element.get<int>("error-code"), element.get<std::string>("exception-type"),
                   location.text};
    if (!page.location.starts_with('/')) {
      location.fail(fmt::format("must start with a slash, as in {:?}.", "/" + page.location));
    }
    if (page.error_code && page.exception_type) {
      element.fail("has both <error-code> and <exception-type>. Give each its own <error-page>.");
    }
    std::erase_if(app_.error_pages, [&](const ErrorPage& earlier) {
      return earlier.error_code == page.error_code && earlier.exception_type == page.exception_type;
    });
    app_.error_pages.push_back(std::move(page));
  }

  void read_session(const Element& element) {
    app_.session.timeout_minutes = element.get<int>("session-timeout");
    app_.session.tracking_modes = constants(element, "tracking-mode", {"COOKIE", "SSL", "URL"});
    if (const Element* cookie = element.find("cookie-config")) {
      app_.session.cookie = {cookie->get<std::string>("name"),
                             cookie->get<std::string>("domain"),
                             cookie->get<std::string>("path"),
                             cookie->get<bool>("http-only"),
                             cookie->get<bool>("secure"),
                             cookie->get<int>("max-age"),
                             read_pairs(*cookie, "attribute", "attribute-name", "attribute-value")};
    }
  }

  void warn_of_unread() {
    // These describe the app to tools, or matter only to JSP pages or enterprise beans.
    static const Words without_effect{"comment",     "description", "display-name", "icon",
                                      "module-name", "run-as",      "taglib",       "jsp-config"};
    for (const Element* element : root_.unread()) {
      if (without_effect.contains(element->name)) continue;
      warn(*element, "has no effect here, and is ignored. Check its spelling and its position.");
    }
  }

  void warn(const Element& element, std::string_view problem) {
    app_.warnings.push_back(fmt::format("{}: <{}> {}", element.place, element.name, problem));
  }

  const Document& document_;
  const Element& root_;
  Part& part_;
  WebApp& app_;
};

}  // namespace

Part read_descriptor(const Document& document, Rank rank) {
  Part part;
  part.rank = rank;
  part.origin = document.file;
  DescriptorReader(document, part).read();
  return part;
}

void read_context_xml(const Document& document, WebApp& app) {
  // These tune Tomcat's own deployer and scanner, so an app behaves the same without them.
  static const Words without_effect{"antiJARLocking", "antiResourceLocking", "docBase",
                                    "path",           "reloadable",          "JarScanner",
                                    "WatchedResource"};
  const Element& context = document.root;
  for (const Element& parameter : context.all("Parameter")) {
    std::string name = parameter.attribute("name");
    if (name.empty()) parameter.fail("needs a name attribute.");
    if (!app.context_params.contains(name) || !parameter.flag("override", true)) {
      app.context_params[name] = parameter.attribute("value");
    }
  }
  auto ignore = [&](const std::string& place, const std::string& name) {
    if (without_effect.contains(name)) return;
    app.warnings.push_back(fmt::format("{}: {} is a Tomcat setting, and is ignored.", place, name));
  };
  for (const auto& [name, value] : context.attributes) ignore(context.place, name);
  for (const Element* element : context.unread()) ignore(element->place, element->name);
}

}  // namespace cattery::descriptor
