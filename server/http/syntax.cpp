#include "server/http/syntax.h"

#include <algorithm>
#include <boost/url/grammar/alnum_chars.hpp>
#include <boost/url/grammar/lut_chars.hpp>
#include <charconv>

#include "server/http/fields.h"

namespace cattery::http::syntax {
namespace {

// `rest` starts after the opening quote. Browsers do not escape a file name's backslashes, and
// other clients do, so a backslash is an escape only before another or before a quote that is not
// the last.
std::string take_quoted(std::string_view& rest) {
  std::string text;
  while (!rest.empty() && rest.front() != '"') {
    const bool escapes_quote = rest.starts_with("\\\"") && rest.find('"', 2) != rest.npos;
    if (escapes_quote || rest.starts_with("\\\\")) rest.remove_prefix(1);
    text += rest.front();
    rest.remove_prefix(1);
  }
  take_until(rest, ';');
  return text;
}

}  // namespace

bool is_token(std::string_view text) {
  namespace grammar = boost::urls::grammar;
  static constexpr grammar::lut_chars kTokenChars =
      grammar::lut_chars(grammar::alnum_chars) + "!#$%&'*+-.^_`|~";
  return !text.empty() && std::ranges::all_of(text, [](char c) { return kTokenChars(c); });
}

bool is_host(std::string_view text) {
  namespace grammar = boost::urls::grammar;
  static constexpr grammar::lut_chars kNameChars =
      grammar::lut_chars(grammar::alnum_chars) + ".-_~";
  static constexpr grammar::lut_chars kIpv6Chars = kNameChars + ":%";
  auto [host, port] = split_authority(text);
  if (!port && text.size() > host.size() + 1) return false;
  const bool ipv6 = host.starts_with('[') && host.ends_with(']');
  if (ipv6) host = host.substr(1, host.size() - 2);
  return std::ranges::all_of(host, [&](char c) { return ipv6 ? kIpv6Chars(c) : kNameChars(c); });
}

std::string_view trim(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

std::string_view take_until(std::string_view& rest, char separator) {
  const std::string_view item = rest.substr(0, rest.find(separator));
  rest.remove_prefix(std::min(item.size() + 1, rest.size()));
  return trim(item);
}

std::optional<std::string> parameter(std::string_view value, std::string_view name) {
  take_until(value, ';');
  while (!value.empty()) {
    if (value.find(';') < value.find('=')) {
      take_until(value, ';');
      continue;
    }
    const std::string_view key = take_until(value, '=');
    value = trim(value);
    const bool quoted = value.starts_with('"');
    if (quoted) value.remove_prefix(1);
    std::string text = quoted ? take_quoted(value) : std::string(take_until(value, ';'));
    if (equals_ignoring_case(key, name)) return text;
  }
  return std::nullopt;
}

std::optional<std::uint16_t> parse_port(std::string_view text) {
  std::uint16_t port = 0;
  const char* const end = text.data() + text.size();
  const auto read = std::from_chars(text.data(), text.data() + text.size(), port);
  if (read.ptr != end || port == 0) return std::nullopt;
  return port;
}

Authority split_authority(std::string_view text) {
  const std::size_t colon = text.find(':', text.starts_with('[') ? text.find(']') : 0);
  if (colon == std::string_view::npos) return {text, std::nullopt};
  return {text.substr(0, colon), parse_port(text.substr(colon + 1))};
}

}  // namespace cattery::http::syntax
