#pragma once

#include <string>
#include <string_view>

namespace cattery::config {

// Replaces ${NAME} and ${NAME:-otherwise} by environment variables, and $${ by ${. ${catalina.base}
// and ${catalina.home} are `home`. Whatever else cannot be a variable's name stays as it is. Throws
// std::invalid_argument for a variable that is not set and has no default.
std::string expand_variables(std::string_view text, const std::string& home);

}  // namespace cattery::config
