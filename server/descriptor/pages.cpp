#include "server/descriptor/pages.h"

#include <algorithm>
#include <fstream>
#include <sstream>

namespace cattery::descriptor {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kJarResources = "META-INF/resources";

// macOS adds a ._ file of metadata beside each file that it archives.
bool is_of_kind(std::string_view path, std::initializer_list<std::string_view> extensions) {
  return std::ranges::any_of(extensions, [&](auto each) { return path.ends_with(each); }) &&
         path.find("/._") == std::string_view::npos;
}

bool is_page(std::string_view path) { return is_of_kind(path, {".jsp", ".jspx", ".tag", ".tagx"}); }

// Where section 7.3.1 of JSP 4.0 has the container look, and beside the app's own classes.
bool is_own_tld(std::string_view path) {
  if (!is_of_kind(path, {".tld"}) || path.starts_with("/WEB-INF/lib/")) return false;
  if (path.starts_with("/WEB-INF/classes/")) return path.starts_with("/WEB-INF/classes/META-INF/");
  if (path.starts_with("/WEB-INF/tags/")) return path.ends_with("/implicit.tld");
  return path.starts_with("/WEB-INF/");
}

bool names_listener(std::string_view tld) { return tld.find("listener-class") != tld.npos; }

// A <taglib> may name a file of any name, anywhere in the app.
bool is_named_tld(std::string_view path, const WebApp& app) {
  return app.jsp_config && !path.ends_with(".jar") &&
         std::ranges::any_of(app.jsp_config->taglibs, [&](const Taglib& taglib) {
           return (fs::path("/WEB-INF") / taglib.location).lexically_normal() == path;
         });
}

void search_folder(const fs::path& root, WebApp& app) {
  for (const auto& entry : fs::recursive_directory_iterator(root)) {
    if (!entry.is_regular_file()) continue;
    const std::string path = "/" + entry.path().lexically_relative(root).native();
    if (is_page(path)) app.has_pages = true;
    if (!is_own_tld(path) && !is_named_tld(path, app)) continue;
    const auto text = std::ostringstream() << std::ifstream(entry.path()).rdbuf();
    app.tlds.push_back({std::nullopt, path, names_listener(text.view())});
  }
  std::ranges::sort(app.tlds, {}, &Tld::path);
}

void search_jar(const classpath::Source& jar, bool has_web_resources, WebApp& app) {
  const auto& entries = jar.entries();
  for (auto entry =
           std::ranges::lower_bound(entries, "META-INF/", {}, &classpath::ResourceEntry::path);
       entry != entries.end() && entry->path.starts_with("META-INF/"); ++entry) {
    if (entry->is_folder) continue;
    if (has_web_resources && entry->path.starts_with(kJarResources) && is_page(entry->path)) {
      app.has_pages = true;
    }
    if (is_of_kind(entry->path, {".tld"})) {
      app.tlds.push_back({jar.location(), entry->path, names_listener(entry->read())});
    }
  }
}

// Pages that were compiled ahead of time are servlets built on Jasper's classes.
bool needs_jasper(const Servlet& servlet, ClassCatalog& catalog) {
  if (servlet.jsp_file) return true;
  if (!servlet.class_name) return servlet.name == "jsp" && !servlet.url_patterns.empty();
  constexpr std::string_view kJasper = "org.apache.jasper.";
  return servlet.class_name->starts_with(kJasper) ||
         catalog.is_built_on(*servlet.class_name, kJasper);
}

}  // namespace

void find_pages(const fs::path& root,
                const std::vector<const classpath::ClassPathIndex*>& class_paths,
                ClassCatalog& catalog, WebApp& app) {
  app.has_pages = (app.jsp_config && !app.jsp_config->property_groups.empty()) ||
                  std::ranges::any_of(app.servlets, [&](const Servlet& servlet) {
                    return needs_jasper(servlet, catalog);
                  });
  search_folder(root, app);
  for (const classpath::ClassPathIndex* index : class_paths) {
    for (const auto& source : index->sources()) {
      if (source->is_jar()) search_jar(*source, index == class_paths.front(), app);
    }
  }
}

}  // namespace cattery::descriptor
