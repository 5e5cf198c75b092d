#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace cattery::migration {

// `text` with the names of the APIs that the server supplies moved from javax to jakarta, be they
// written with dots or slashes. Nothing if it has none. Only those ASCII bytes change.
std::optional<std::string> move_names(std::string_view text);

}  // namespace cattery::migration
