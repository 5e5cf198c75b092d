#pragma once

#include <filesystem>
#include <vector>

#include "loaders/classpath/index.h"
#include "server/descriptor/web_app.h"

namespace cattery::descriptor {

// Lists the tag library descriptors of the app unpacked in `root`, and those in the jars of
// `class_paths`, in `app.tlds`.
void find_tlds(const std::filesystem::path& root,
               const std::vector<const classpath::ClassPathIndex*>& class_paths, WebApp& app);

}  // namespace cattery::descriptor
