#include "server/deploy/live_folder.h"

#include <algorithm>
#include <array>
#include <set>

#include "loaders/delegation/routes.h"
#include "server/deploy/files.h"

namespace cattery::deploy {
namespace {

constexpr std::string_view kClassFolder = "WEB-INF/classes/";

// The class path, and what looks like configuration. Editors' backups and swap files are neither.
bool is_read_at_start(const fs::path& file) {
  constexpr std::array kSettings{".xml", ".tld", ".properties", ".yaml", ".yml"};
  const std::string name = file.filename();
  if (name.starts_with('.') || name.ends_with('~')) return false;
  return file.native().starts_with(kClassFolder) || file.native().starts_with("WEB-INF/lib/") ||
         std::ranges::count(kSettings, file.extension()) > 0;
}

void add_files_read_at_start(const fs::path& root, std::set<std::string>& files) {
  for (const fs::path top : {"META-INF", "WEB-INF"}) {
    for (const fs::path& below : list_below(root / top)) {
      if (is_read_at_start(top / below) && !fs::is_directory(root / top / below)) {
        files.insert(top / below);
      }
    }
  }
}

}  // namespace

FolderChanges::FolderChanges(const fs::path& folder, const fs::path& copy,
                             const std::vector<Patched>& patched) {
  std::set<std::string> files;
  add_files_read_at_start(folder, files);
  add_files_read_at_start(copy, files);
  for (const std::string& file : files) {
    const bool is_new = !fs::exists(copy / file);
    if (is_new || !fs::exists(folder / file)) {
      reason_to_reload = file + (is_new ? " is new." : " is gone.");
      return;
    }
    const bool is_class = file.starts_with(kClassFolder) && file.ends_with(".class");
    const std::string name =
        is_class ? delegation::class_of_path(file.substr(kClassFolder.size())) : "";
    if (std::ranges::count(patched, name, &Patched::name) == 0 &&
        same_content(folder / file, copy / file)) {
      continue;
    }
    if (!is_class) {
      reason_to_reload = file + " has changed.";
      return;
    }
    classes[name] = read_text(folder / file).value_or("");
  }
}

}  // namespace cattery::deploy
