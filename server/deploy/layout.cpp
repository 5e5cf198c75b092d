#include "server/deploy/layout.h"

#include <fmt/core.h>

#include "server/deploy/files.h"
#include "server/http/fields.h"

namespace cattery::deploy {
namespace {

// A file system that ignores case hides such a mistake from the app's author.
void check_spelling(const fs::path& root, const fs::path& expected) {
  std::error_code absent;
  if (fs::exists(root / expected, absent)) return;
  for (const fs::path& found : fs::directory_iterator(root / expected.parent_path(), absent)) {
    if (!http::equals_ignoring_case(found.filename().native(), expected.filename().native()))
      continue;
    throw std::runtime_error(fmt::format("It has {}, which counts only if spelt {}. Rename it.",
                                         found.lexically_relative(root).string(),
                                         expected.string()));
  }
}

// Served as it is, it would hand out its classes and its settings as plain files.
void check_for_wrapping(const fs::path& root) {
  if (fs::exists(root / "WEB-INF")) return;
  for (const fs::path& found : fs::directory_iterator(root)) {
    if (!fs::is_directory(found / "WEB-INF")) continue;
    throw std::runtime_error(fmt::format(
        "Its WEB-INF is inside the folder {0}/, and not at its top. Pack or copy what {0}/ holds, "
        "without that folder itself.",
        found.filename().string()));
  }
}

}  // namespace

void check_links(const fs::path& app, const config::Deploy& settings) {
  if (settings.follow_links || !fs::is_directory(app)) return;
  const fs::path top = fs::canonical(app);
  for (const auto& entry : fs::recursive_directory_iterator(app)) {
    std::error_code leads_nowhere;
    const fs::path target = entry.is_symlink() ? fs::canonical(entry, leads_nowhere) : fs::path();
    if (target.empty() || is_within(target, top)) continue;
    throw std::runtime_error(
        fmt::format("{} is a link to {}, outside the app. Put a copy in its place, or set "
                    "deploy.follow_links to true.",
                    entry.path().lexically_relative(app).string(), target.string()));
  }
}

void check_layout(const fs::path& root) {
  for (const char* expected : {"WEB-INF", "WEB-INF/web.xml", "WEB-INF/classes", "WEB-INF/lib"}) {
    check_spelling(root, expected);
  }
  check_for_wrapping(root);
}

}  // namespace cattery::deploy
