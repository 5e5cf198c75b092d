#include "server/descriptor/tlds.h"

#include <algorithm>
#include <fstream>
#include <sstream>

#include "loaders/archive/plan.h"

namespace cattery::descriptor {
namespace {

namespace fs = std::filesystem;

bool is_tld(std::string_view path) { return path.ends_with(".tld") && !archive::is_litter(path); }

// Where section 7.3.1 of JSP 4.0 has the container look, and beside the app's own classes.
bool is_own_tld(std::string_view path) {
  if (!is_tld(path) || path.starts_with("/WEB-INF/lib/")) return false;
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
    if (!is_own_tld(path) && !is_named_tld(path, app)) continue;
    if (entry.file_size() > classpath::kLargestRead) {
      throw std::runtime_error(path + " is over 64 MB, the limit for a tag library's descriptor.");
    }
    const auto text = std::ostringstream() << std::ifstream(entry.path()).rdbuf();
    app.tlds.push_back({std::nullopt, path, names_listener(text.view())});
  }
  std::ranges::sort(app.tlds, {}, &Tld::path);
}

void search_jar(const classpath::Source& jar, WebApp& app) {
  const auto& entries = jar.entries();
  for (auto entry =
           std::ranges::lower_bound(entries, "META-INF/", {}, &classpath::ResourceEntry::path);
       entry != entries.end() && entry->path.starts_with("META-INF/"); ++entry) {
    if (!entry->is_folder && is_tld(entry->path)) {
      app.tlds.push_back({jar.location(), std::string(entry->path), names_listener(entry->read())});
    }
  }
}

}  // namespace

void find_tlds(const fs::path& root,
               const std::vector<const classpath::ClassPathIndex*>& class_paths, WebApp& app) {
  search_folder(root, app);
  for (const classpath::ClassPathIndex* index : class_paths) {
    for (const auto& source : index->sources()) {
      if (source->is_jar()) search_jar(*source, app);
    }
  }
}

}  // namespace cattery::descriptor
