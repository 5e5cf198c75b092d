#pragma once

#include <string_view>
#include <vector>

#include "server/http/fields.h"

namespace cattery::http {

// Views of the text that was parsed. The name is a token; quotes around a value are part of it.
struct Cookie {
  std::string_view name;
  std::string_view value;

  bool operator==(const Cookie&) const = default;
};

// The cookies in one Cookie field's value, in order. A browser also sends what other sites of its
// domain have set, so a pair that breaks RFC 6265 is left out and spoils no other.
std::vector<Cookie> parse_cookies(std::string_view value);

// The same for every Cookie field.
std::vector<Cookie> parse_cookies(const Fields& fields);

}  // namespace cattery::http
