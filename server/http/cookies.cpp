#include "server/http/cookies.h"

#include <algorithm>

#include "server/http/syntax.h"

namespace cattery::http {
namespace {

// Bytes beyond ASCII are let through, as in Tomcat: browsers send UTF-8 values back as they are.
bool is_cookie_value(std::string_view value) {
  if (value.size() >= 2 && value.starts_with('"') && value.ends_with('"')) {
    value = value.substr(1, value.size() - 2);
  }
  return std::ranges::none_of(value, [](unsigned char c) {
    return c <= ' ' || c == '"' || c == ',' || c == '\\' || c == 0x7f;
  });
}

void add_cookies(std::string_view rest, std::vector<Cookie>& cookies) {
  while (!rest.empty()) {
    std::string_view pair = syntax::take_until(rest, ';');
    if (pair.find('=') == std::string_view::npos) continue;
    const Cookie cookie{syntax::take_until(pair, '='), syntax::trim(pair)};
    if (syntax::is_token(cookie.name) && is_cookie_value(cookie.value)) cookies.push_back(cookie);
  }
}

}  // namespace

std::vector<Cookie> parse_cookies(std::string_view value) {
  std::vector<Cookie> cookies;
  add_cookies(value, cookies);
  return cookies;
}

std::vector<Cookie> parse_cookies(const Fields& fields) {
  std::vector<Cookie> cookies;
  for (const std::string_view value : fields.find_all("Cookie")) add_cookies(value, cookies);
  return cookies;
}

}  // namespace cattery::http
