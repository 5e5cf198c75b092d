#include "server/config/variables.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <optional>
#include <stdexcept>

namespace cattery::config {
namespace {

constexpr std::string_view kOpening = "${";
constexpr std::string_view kOtherwise = ":-";

// `inside` is what stands between the braces.
std::optional<std::string> value_of_variable(std::string_view inside, const std::string& home) {
  if (inside == "catalina.base" || inside == "catalina.home") return home;
  const std::size_t otherwise = inside.find(kOtherwise);
  const std::string name(inside.substr(0, otherwise));
  const auto fits = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  if (name.empty() || !std::ranges::all_of(name, fits)) return std::nullopt;

  const char* value = std::getenv(name.c_str());
  if (otherwise != std::string_view::npos && (!value || *value == '\0')) {
    return std::string(inside.substr(otherwise + kOtherwise.size()));
  }
  if (value) return value;
  throw std::invalid_argument(
      fmt::format("the environment variable {0} is not set. Set it, give a default as in "
                  "${{{0}:-value}}, or write $${{{0}}} for the text itself.",
                  name));
}

}  // namespace

std::string expand_variables(std::string_view text, const std::string& home) {
  std::string result;
  for (std::size_t start = 0; (start = text.find(kOpening)) != std::string_view::npos;) {
    result += text.substr(0, start);
    const bool is_escaped = start > 0 && text[start - 1] == '$';
    text.remove_prefix(start + kOpening.size());
    const std::size_t end = text.find('}');
    if (is_escaped) {
      result += '{';
    } else if (const auto value = end == std::string_view::npos
                                      ? std::nullopt
                                      : value_of_variable(text.substr(0, end), home)) {
      result += *value;
      text.remove_prefix(end + 1);
    } else {
      result += kOpening;
    }
  }
  return result.append(text);
}

}  // namespace cattery::config
