#include "server/http/access_line.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace cattery::http {
namespace {

const std::string& access_time(std::time_t time) {
  thread_local std::time_t formatted_at = 0;
  thread_local std::string text;
  if (time == formatted_at) return text;
  formatted_at = time;
  std::tm local{};
  ::localtime_r(&time, &local);
  const long offset = std::abs(local.tm_gmtoff) / 60;
  // The JVM sets the user's locale, in which strftime() would translate the month.
  constexpr std::string_view kMonths = "JanFebMarAprMayJunJulAugSepOctNovDec";
  text = fmt::format("[{:02}/{}/{}:{:02}:{:02}:{:02} {}{:02}{:02}]", local.tm_mday,
                     kMonths.substr(std::size_t{3} * local.tm_mon, 3), 1900 + local.tm_year,
                     local.tm_hour, local.tm_min, local.tm_sec, local.tm_gmtoff < 0 ? '-' : '+',
                     offset / 60, offset % 60);
  return text;
}

// No client's text can end its field or its line. Empty text is a dash.
void append_access_text(std::string& line, std::string_view text, char least_plain = ' ') {
  const auto is_plain = [least_plain](unsigned char c) {
    return c >= least_plain && c < 0x7f && c != '"' && c != '\\';
  };
  if (text.empty()) line += '-';
  while (!text.empty()) {
    const std::size_t plain = std::ranges::find_if_not(text, is_plain) - text.begin();
    line.append(text.substr(0, plain));
    if (plain == text.size()) return;
    line.append(fmt::format("\\x{:02x}", static_cast<unsigned char>(text[plain])));
    text.remove_prefix(plain + 1);
  }
}

void append_request_line(std::string& line, const Request& request) {
  if (request.target.raw_path.empty()) return line.push_back('-');
  append_access_text(line, request.method);
  append_access_text(line += ' ', request.target.raw_path);
  if (!request.target.query.empty()) append_access_text(line, request.target.query);
  line += request.version == 11 ? " HTTP/1.1" : request.version == 20 ? " HTTP/2.0" : " HTTP/1.0";
}

}  // namespace

const std::string& access_line(const Access& access) {
  const Request& request = access.request;
  const bool is_forwarded = request.forwarded && !request.forwarded->remote_address.empty();
  thread_local std::string line;
  line.clear();
  append_access_text(
      line, is_forwarded ? request.forwarded->remote_address : access.peer.remote_address, '!');
  append_access_text(line += " - ", access.user, '!');
  line.append(" ").append(access_time(access.began));
  append_request_line(line += " \"", request);
  line.append("\" ").append(fmt::format_int(access.status).c_str()).append(" ");
  line.append(access.body_size == 0 ? "-" : fmt::format_int(access.body_size).c_str());
  append_access_text(line += " \"", request.fields.find("Referer").value_or(""));
  append_access_text(line += "\" \"", request.fields.find("User-Agent").value_or(""));
  return line += "\"\n";
}

}  // namespace cattery::http
