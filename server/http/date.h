#pragma once

#include <ctime>
#include <optional>
#include <string>
#include <string_view>

namespace cattery::http {

// Such as "Sun, 06 Nov 1994 08:49:37 GMT".
std::string format_date(std::time_t time);

// Takes that form and the two obsolete ones of RFC 9110.
std::optional<std::time_t> parse_date(std::string_view text);

}  // namespace cattery::http
