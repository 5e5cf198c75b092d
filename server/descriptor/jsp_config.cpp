#include <fmt/format.h>

#include <algorithm>

#include "server/descriptor/declarations.h"
#include "server/descriptor/mappings.h"

namespace cattery::descriptor {
namespace {

JspPropertyGroup read_property_group(const Element& group, WebApp& app) {
  auto text = [&](std::string_view child) { return group.get<std::string>(child); };
  auto flag = [&](std::string_view child) -> std::optional<std::string> {
    const std::optional<bool> value = group.get<bool>(child);
    if (!value) return std::nullopt;
    return *value ? "true" : "false";
  };
  return {.url_patterns = checked_patterns(group, app),
          .el_ignored = flag("el-ignored"),
          .error_on_el_not_found = flag("error-on-el-not-found"),
          .page_encoding = text("page-encoding"),
          .scripting_invalid = flag("scripting-invalid"),
          .is_xml = flag("is-xml"),
          .include_preludes = group.texts("include-prelude"),
          .include_codas = group.texts("include-coda"),
          .deferred_syntax_allowed_as_literal = flag("deferred-syntax-allowed-as-literal"),
          .trim_directive_whitespaces = flag("trim-directive-whitespaces"),
          .default_content_type = text("default-content-type"),
          .buffer = text("buffer"),
          .error_on_undeclared_namespace = flag("error-on-undeclared-namespace")};
}

void read_taglibs(const Element& parent, std::vector<Taglib>& taglibs) {
  for (const Element& element : parent.all("taglib")) {
    Taglib taglib{element.require("taglib-uri").text, element.require("taglib-location").text};
    const auto earlier = std::ranges::find(taglibs, taglib.uri, &Taglib::uri);
    if (earlier == taglibs.end()) {
      taglibs.push_back(std::move(taglib));
    } else if (earlier->location != taglib.location) {
      element.fail(fmt::format("is the second one for {:?}. Keep one.", taglib.uri));
    }
  }
}

}  // namespace

void read_jsp_config(const Element& root, WebApp& app) {
  JspConfig config;
  read_taglibs(root, config.taglibs);  // Where they stood up to version 2.3.
  for (const Element& element : root.all("jsp-config")) {
    read_taglibs(element, config.taglibs);
    for (const Element& group : element.all("jsp-property-group")) {
      config.property_groups.push_back(read_property_group(group, app));
    }
  }
  if (!config.taglibs.empty() || !config.property_groups.empty()) app.jsp_config = config;
}

}  // namespace cattery::descriptor
