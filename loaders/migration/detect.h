#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "loaders/classpath/index.h"

namespace cattery::migration {

// What shows that the app unpacked in `root` was built for javax.servlet, such as "com.shop.Cart
// uses it". Nothing for a Jakarta app, whatever its libraries carry. A file that cannot be read
// shows nothing.
std::optional<std::string> find_javax(const std::filesystem::path& root,
                                      const classpath::ClassPathIndex& classes);

}  // namespace cattery::migration
