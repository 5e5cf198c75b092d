#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace cattery::deploy {

// The app that a file or folder in webapps/ stands for: "shop" for shop.war and for shop/.
// Nothing for hidden entries and other files.
std::optional<std::string> app_name_of(std::string_view entry, bool is_folder);

// Throws Failure unless `name` is safe as a file name and makes a path that requests can reach.
void check_app_name(std::string_view name);

// "" for ROOT, "/a/b" for a#b.
std::string context_path_of(std::string_view name);

}  // namespace cattery::deploy
