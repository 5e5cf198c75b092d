#include "server/http/date.h"

#include <clocale>

namespace cattery::http {
namespace {

constexpr const char* kDateFormats[] = {"%a, %d %b %Y %H:%M:%S GMT", "%A, %d-%b-%y %H:%M:%S GMT",
                                        "%a %b %e %H:%M:%S %Y"};

// The JVM sets the process's locale to the user's, whose days and months have other names.
locale_t c_locale() {
  static const auto locale = ::newlocale(LC_ALL_MASK, "C", nullptr);
  return locale;
}

}  // namespace

std::string format_date(std::time_t time) {
  std::tm parts{};
  ::gmtime_r(&time, &parts);
  char text[48];
  return {text, ::strftime_l(text, sizeof text, kDateFormats[0], &parts, c_locale())};
}

std::optional<std::time_t> parse_date(std::string_view text) {
  const std::string terminated(text);
  for (const char* format : kDateFormats) {
    std::tm parts{};
    const char* end = ::strptime_l(terminated.c_str(), format, &parts, c_locale());
    if (end == terminated.c_str() + terminated.size()) return ::timegm(&parts);
  }
  return std::nullopt;
}

}  // namespace cattery::http
