#pragma once

#include <string>
#include <string_view>
#include <variant>

namespace cattery::http {

// A request's target, taken apart.
struct Target {
  std::string raw_path;   // As it was sent, with its escapes and path parameters.
  std::string query;      // As it was sent, from the '?' on. Empty if there is none.
  std::string path;       // Canonical and decoded UTF-8. It starts with '/'.
  std::string authority;  // Only when the target is an absolute URL.
};

struct BadTarget {
  std::string_view reason;  // Static text.
};

// Canonicalises as Servlet 6.1 section 3.5.2 says, and refuses its suspicious sequences.
std::variant<Target, BadTarget> parse_target(std::string_view text);

// A decoded path as it goes into a URL, so that parse_target() gives it back.
std::string encode_path(std::string_view path);

}  // namespace cattery::http
