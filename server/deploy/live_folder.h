#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "server/bridge/hot_swap.h"
#include "server/deploy/status.h"

namespace cattery::deploy {

// How a folder that is served in place differs from the copy that its generation started from.
// Pages and other plain files do not count, since they are read from the folder itself.
struct FolderChanges {
  // The classes in `patched` are read even if they are as in the copy again. Throws
  // std::runtime_error if a file cannot be read.
  FolderChanges(const std::filesystem::path& folder, const std::filesystem::path& copy,
                const std::vector<Patched>& patched);

  bridge::ClassFiles classes;
  std::string reason_to_reload;  // A sentence; empty if swapping `classes` is all that is needed.
};

}  // namespace cattery::deploy
