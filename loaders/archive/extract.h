#pragma once

#include <filesystem>
#include <string_view>

#include "loaders/archive/limits.h"

namespace cattery::archive {

// Puts an entry's file at `target`, whose folder exists: by calling `write`, or from elsewhere.
using Placer = std::function<void(const Entry&, const std::filesystem::path& target,
                                  const std::function<void()>& write)>;

// Unpacks `file` into `folder`, which is created and must hold nothing yet, as make_plan() says.
// Files keep their modification times. If the plan is refused nothing is written; after any other
// Error the caller removes the folder.
void extract(const std::filesystem::path& file, const std::filesystem::path& folder,
             const Limits& limits = {}, const Placer& place = {});

// The same for the entries below `prefix`, such as "META-INF/resources/", except that `folder` may
// hold files, and those stay as they are.
void extract_missing(const Zip& zip, std::string_view prefix, const std::filesystem::path& folder,
                     Budget& budget, const Placer& place = {});

}  // namespace cattery::archive
