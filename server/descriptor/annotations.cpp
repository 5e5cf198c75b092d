#include "server/descriptor/annotations.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

namespace cattery::descriptor {
namespace {

using classfile::Annotation;

void fill_component(const Annotation& annotation, std::string_view name_element,
                    const std::string& class_name, Component& component) {
  component.name = annotation.get<std::string>(name_element).value_or("");
  if (component.name.empty()) component.name = class_name;
  component.class_name = class_name;
  component.async_supported = annotation.get<bool>("asyncSupported");
  for (const Annotation& param : annotation.all<Annotation>("initParams")) {
    component.init_params.emplace(param.get<std::string>("name").value_or(""),
                                  param.get<std::string>("value").value_or(""));
  }
}

std::vector<std::string> annotated_patterns(const Annotation& annotation, const Part& part) {
  auto value = annotation.all<std::string>("value");
  auto patterns = annotation.all<std::string>("urlPatterns");
  if (!value.empty() && !patterns.empty()) {
    throw std::runtime_error(fmt::format("{}: @{} has both value and urlPatterns. Keep one.",
                                         part.origin, annotation.type));
  }
  return value.empty() ? patterns : value;
}

void add_servlet(const Annotation& annotation, const std::string& class_name, Part& part) {
  Servlet& servlet = part.app.servlets.emplace_back();
  fill_component(annotation, "name", class_name, servlet);
  servlet.load_on_startup = annotation.get<std::int64_t>("loadOnStartup");
  for (const std::string& pattern : annotated_patterns(annotation, part)) {
    part.patterns.push_back({servlet.name, pattern, part.origin});
  }
}

void add_filter(const Annotation& annotation, const std::string& class_name, Part& part) {
  Filter& filter = part.app.filters.emplace_back();
  fill_component(annotation, "filterName", class_name, filter);
  FilterMapping mapping{filter.name,
                        annotated_patterns(annotation, part),
                        annotation.all<std::string>("servletNames"),
                        {}};
  for (const auto& constant : annotation.all<classfile::EnumConstant>("dispatcherTypes")) {
    mapping.dispatchers.push_back(constant.name);
  }
  if (!mapping.url_patterns.empty() || !mapping.servlet_names.empty()) {
    part.filter_mappings.push_back({std::move(mapping), part.origin});
  }
}

void add_listener(const Annotation&, const std::string& class_name, Part& part) {
  part.app.listeners.push_back(class_name);
}

}  // namespace

void read_annotations(ClassCatalog& catalog, const classpath::Source& source,
                      std::vector<Part>& parts) {
  bool is_own = source.role() == classpath::Source::Role::classes;
  for (const ScannedClass& scanned : catalog.scanned()) {
    if (scanned.source != &source || scanned.summary->annotations.empty()) continue;
    for (auto [type, add] : {std::pair{"jakarta.servlet.annotation.WebServlet", &add_servlet},
                             std::pair{"jakarta.servlet.annotation.WebFilter", &add_filter},
                             std::pair{"jakarta.servlet.annotation.WebListener", &add_listener}}) {
      auto annotation = catalog.annotation(scanned.summary->name, type);
      if (!annotation) continue;
      Part& part = parts.emplace_back();
      part.rank = is_own ? Rank::own_annotation : Rank::library_annotation;
      part.origin = scanned.place();
      add(*annotation, scanned.summary->name, part);
    }
  }
}

void apply_servlet_annotations(ClassCatalog& catalog, WebApp& app) {
  for (Servlet& servlet : app.servlets) {
    if (!servlet.class_name) continue;
    const std::string& name = *servlet.class_name;
    auto config = catalog.annotation(name, "jakarta.servlet.annotation.MultipartConfig");
    if (config && !servlet.multipart) {
      servlet.multipart = {
          config->get<std::string>("location").value_or(""),
          config->get<std::int64_t>("maxFileSize").value_or(-1),
          config->get<std::int64_t>("maxRequestSize").value_or(-1),
          static_cast<int>(config->get<std::int64_t>("fileSizeThreshold").value_or(0))};
    }
    auto run_as = catalog.annotation(name, "jakarta.annotation.security.RunAs");
    if (run_as && !servlet.run_as) servlet.run_as = run_as->get<std::string>("value");
    if (auto roles = catalog.annotation(name, "jakarta.annotation.security.DeclareRoles")) {
      for (const std::string& role : roles->all<std::string>("value")) {
        if (std::ranges::count(app.roles, role) == 0) app.roles.push_back(role);
      }
    }
  }
}

}  // namespace cattery::descriptor
