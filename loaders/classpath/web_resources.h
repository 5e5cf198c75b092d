#pragma once

#include <filesystem>

#include "loaders/classpath/index.h"

namespace cattery::classpath {

// Unpacks META-INF/resources of each jar in WEB-INF/lib into `folder`, which is created. Where two
// jars hold a path, the first wins. Files keep their modification times. Throws std::runtime_error.
void unpack_web_resources(const ClassPathIndex& index, const std::filesystem::path& folder,
                          const archive::Limits& limits = {});

}  // namespace cattery::classpath
