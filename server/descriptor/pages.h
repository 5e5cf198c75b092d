#pragma once

#include <filesystem>
#include <vector>

#include "server/descriptor/catalog.h"
#include "server/descriptor/web_app.h"

namespace cattery::descriptor {

// Sets `has_pages` and `tlds` of the app unpacked in `root`, whose servlets are mapped already.
// `class_paths` are its own, then the shared one.
void find_pages(const std::filesystem::path& root,
                const std::vector<const classpath::ClassPathIndex*>& class_paths,
                ClassCatalog& catalog, WebApp& app);

}  // namespace cattery::descriptor
