#include "server/http/target.h"

#include <algorithm>
#include <boost/locale/utf.hpp>
#include <boost/url/authority_view.hpp>
#include <boost/url/encode.hpp>
#include <boost/url/grammar/hexdig_chars.hpp>
#include <boost/url/grammar/lut_chars.hpp>
#include <boost/url/rfc/pchars.hpp>
#include <optional>

#include "server/http/fields.h"

namespace cattery::http {
namespace {

namespace grammar = boost::urls::grammar;
using Flaw = std::optional<BadTarget>;

// What stands for itself in a path.
constexpr grammar::lut_chars kPlainPathChars = boost::urls::pchars + '/' - ';';

constexpr bool is_control_byte(char c) { return static_cast<unsigned char>(c) < 0x20 || c == 0x7f; }

bool is_already_canonical(std::string_view path) {
  char previous = 0;
  for (const char c : path) {
    if (!kPlainPathChars(c) || (previous == '/' && (c == '/' || c == '.'))) return false;
    previous = c;
  }
  return true;
}

bool is_valid_utf8(std::string_view text) {
  namespace utf = boost::locale::utf;
  for (auto at = text.begin(); at != text.end();) {
    const utf::code_point point = utf::utf_traits<char>::decode(at, text.end());
    if (point == utf::illegal || point == utf::incomplete) return false;
  }
  return true;
}

Flaw decode_segment(std::string_view raw, std::string& decoded) {
  decoded.clear();
  for (std::size_t i = 0; i < raw.size(); ++i) {
    char c = raw[i];
    if (c == '%') {
      if (raw.size() - i < 3 || !grammar::hexdig_chars(raw[i + 1]) ||
          !grammar::hexdig_chars(raw[i + 2])) {
        return BadTarget{"The path has a '%' without two hexadecimal digits."};
      }
      c = static_cast<char>(grammar::hexdig_value(raw[i + 1]) * 16 +
                            grammar::hexdig_value(raw[i + 2]));
      i += 2;
    }
    if (c == '/') return BadTarget{"The path has an encoded '/'."};
    if (c == '\\') return BadTarget{"The path has a backslash."};
    if (is_control_byte(c)) return BadTarget{"The path has a control character."};
    decoded += c;
  }
  return std::nullopt;
}

// Adds one raw segment to `path`, which is empty or holds "/segment" for each one so far.
Flaw add_segment(std::string_view raw, bool is_last, std::string& path) {
  const std::size_t semicolon = raw.find(';');
  const bool has_parameters = semicolon != std::string_view::npos;
  std::string name;
  if (has_parameters) {
    if (auto flaw = decode_segment(raw.substr(semicolon), name)) return flaw;
    raw = raw.substr(0, semicolon);
  }
  if (auto flaw = decode_segment(raw, name)) return flaw;
  if (!is_valid_utf8(name)) return BadTarget{"The path is not UTF-8."};

  if (name.empty() && !is_last) {
    if (has_parameters) return BadTarget{"The path has an empty segment with parameters."};
  } else if (name == "." || name == "..") {
    if (name != raw) return BadTarget{"The path has an encoded dot segment."};
    if (has_parameters) return BadTarget{"The path has a dot segment with parameters."};
    if (name == "..") {
      if (path.empty()) return BadTarget{"The path climbs above the root."};
      path.resize(path.rfind('/'));
    }
  } else {
    path.append("/").append(name);
  }
  return std::nullopt;
}

Flaw canonicalise(std::string_view raw, std::string& path) {
  if (is_already_canonical(raw)) {
    path = raw;
    return std::nullopt;
  }
  while (!raw.empty()) {
    const std::string_view segment = raw.substr(1, raw.find('/', 1) - 1);
    raw.remove_prefix(1 + segment.size());
    if (auto flaw = add_segment(segment, raw.empty(), path)) return flaw;
  }
  if (path.empty()) path.push_back('/');
  return std::nullopt;
}

// Moves the authority of an absolute URL from `text`, which has no query, to `authority`.
Flaw take_authority(std::string_view& text, std::string& authority) {
  const std::size_t scheme_end = text.find("://");
  const std::string_view scheme = text.substr(0, scheme_end);
  if (scheme_end == std::string_view::npos ||
      !(equals_ignoring_case(scheme, "http") || equals_ignoring_case(scheme, "https"))) {
    return BadTarget{"The path does not start with '/'."};
  }
  text.remove_prefix(scheme_end + 3);
  authority = text.substr(0, text.find('/'));
  text = text.size() == authority.size() ? "/" : text.substr(authority.size());
  const auto parsed = boost::urls::parse_authority(authority);
  if (!parsed || parsed->has_userinfo() || parsed->encoded_host().empty()) {
    return BadTarget{"The URL's host is not valid."};
  }
  return std::nullopt;
}

}  // namespace

std::variant<Target, BadTarget> parse_target(std::string_view text) {
  if (text.find('#') != std::string_view::npos) return BadTarget{"The target has a fragment."};

  Target target;
  if (const std::size_t mark = text.find('?'); mark != std::string_view::npos) {
    target.query = text.substr(mark);
    text = text.substr(0, mark);
    if (std::ranges::any_of(target.query, is_control_byte)) {
      return BadTarget{"The query has a control character."};
    }
  }
  if (!text.starts_with('/')) {
    if (auto flaw = take_authority(text, target.authority)) return *flaw;
  }
  if (auto flaw = canonicalise(text, target.path)) return *flaw;
  target.raw_path = text;
  return target;
}

std::string encode_path(std::string_view path) {
  return boost::urls::encode(path, kPlainPathChars);
}

}  // namespace cattery::http
