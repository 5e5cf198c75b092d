#include "server/descriptor/web_xml.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "server/descriptor/declarations.h"
#include "server/descriptor/mappings.h"

namespace cattery::descriptor {
namespace {

using Words = std::set<std::string_view>;

std::vector<std::string> constants(const Element& parent, std::string_view child,
                                   std::initializer_list<std::string_view> valid) {
  std::set<std::string> found;
  for (const Element& element : parent.all(child)) found.insert(element.one_of(valid));
  return {found.begin(), found.end()};
}

bool holds_constraint(const Element& element) {
  static const Words parts{"auth-constraint", "user-data-constraint", "web-resource-collection"};
  return parts.contains(element.name) || std::ranges::any_of(element.children, holds_constraint);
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
    read_security(root_, app_);
    read_jsp_config(root_, app_);
    read_environment(root_, app_);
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
      std::string extension = lower_case(mapping.require("extension").text);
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
    servlet.jsp_file = element.get<std::string>("jsp-file");
    if (servlet.jsp_file && !servlet.jsp_file->starts_with('/')) servlet.jsp_file->insert(0, "/");
    if (servlet.jsp_file && servlet.class_name) {
      element.fail("has both <servlet-class> and <jsp-file>. Keep one.");
    }
    if (const Element* role = element.find("run-as"))
      servlet.run_as = role->get<std::string>("role-name");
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
      part_.patterns.push_back({name, decoded_pattern(pattern), pattern.place});
    }
  }

  void read_filter_mapping(const Element& element) {
    FilterMapping mapping{
        element.require("filter-name").text,
        {},
        element.texts("servlet-name"),
        constants(element, "dispatcher", {"ASYNC", "ERROR", "FORWARD", "INCLUDE", "REQUEST"})};
    for (const Element& pattern : element.all("url-pattern")) {
      mapping.url_patterns.push_back(decoded_pattern(pattern));
    }
    if (mapping.url_patterns.empty() && mapping.servlet_names.empty()) {
      element.fail("needs a <url-pattern> or a <servlet-name>.");
    }
    part_.filter_mappings.push_back({std::move(mapping), element.place});
  }

  void read_error_page(const Element& element) {
    ErrorPage page{element.get<int>("error-code"), element.get<std::string>("exception-type"),
                   element.require("location").path()};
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
    // These describe the app to tools.
    static const Words without_effect{"comment", "description", "display-name", "icon",
                                      "module-name"};
    for (const Element* element : root_.unread()) {
      if (holds_constraint(*element)) {
        element->fail(
            "has no meaning here, so the security constraint in it would guard nothing. Check its "
            "spelling and its position.");
      }
      if (without_effect.contains(element->name)) continue;
      warn(*element, "has no effect here, and is ignored. Check its spelling and its position.");
    }
  }

  void warn(const Element& element, std::string_view problem) {
    app_.warnings.push_back(element.remark(problem));
  }

  const Document& document_;
  const Element& root_;
  Part& part_;
  WebApp& app_;
};

// Version 2.2 did not insist on them.
void add_leading_slashes(Element& parent) {
  static const Words paths{"form-error-page", "form-login-page", "location", "url-pattern"};
  for (Element& element : parent.children) {
    add_leading_slashes(element);
    if (!paths.contains(element.name) || element.text.starts_with("*.")) continue;
    if (!element.text.starts_with('/')) element.text.insert(0, "/");
  }
}

// A copy of Tomcat's conf/web.xml declares the two servlets that every app has here anyway. Only
// their parameters and further patterns count, so that neither is started before it is needed.
void fold_into_built_ins(const std::string& name, std::string_view class_name,
                         const Words& patterns, Part& part) {
  const auto servlet = std::ranges::find(part.app.servlets, name, &Servlet::name);
  if (servlet == part.app.servlets.end() || servlet->class_name != class_name) return;
  servlet->class_name.reset();
  servlet->load_on_startup.reset();
  std::erase_if(part.patterns, [&](const DeclaredPattern& each) {
    return each.servlet_name == name && patterns.contains(each.url_pattern);
  });
}

}  // namespace

Part read_descriptor(Document document, Rank rank) {
  if (document.public_id.find("2.2") != std::string::npos) add_leading_slashes(document.root);
  Part part;
  part.rank = rank;
  part.origin = document.file;
  DescriptorReader(document, part).read();
  if (rank > Rank::tomcat_web_xml) {
    fold_into_built_ins("default", "org.apache.catalina.servlets.DefaultServlet", {"/"}, part);
    fold_into_built_ins("jsp", "org.apache.jasper.servlet.JspServlet", {"*.jsp", "*.jspx"}, part);
  }
  return part;
}

}  // namespace cattery::descriptor
