#include "server/http/response_head.h"

#include <fmt/format.h>

#include <ctime>

#include "server/http/date.h"
#include "server/http/error_page.h"

namespace cattery::http {
namespace {

void append_number(std::string& text, std::uint64_t number) {
  const fmt::format_int digits(number);
  text.append(digits.data(), digits.size());
}

}  // namespace

const std::string& current_date() {
  thread_local std::time_t formatted_at = 0;
  thread_local std::string date;
  if (const std::time_t now = std::time(nullptr); now != formatted_at) {
    formatted_at = now;
    date = format_date(now);
  }
  return date;
}

std::string format_head(const ResponseHead& head, Persistence persistence, bool chunked) {
  std::string text;
  text.reserve(head.fields.wire().size() + 160);
  text.append("HTTP/1.1 ");
  append_number(text, head.status);
  text.append(" ").append(reason_phrase(head.status)).append("\r\n");
  text.append(head.fields.wire());
  if (!head.fields.find("Date")) text.append("Date: ").append(current_date()).append("\r\n");
  if (head.content_length) {
    text.append("Content-Length: ");
    append_number(text, *head.content_length);
    text.append("\r\n");
  }
  if (chunked) text.append("Transfer-Encoding: chunked\r\n");
  if (persistence == Persistence::keep_alive) text.append("Connection: keep-alive\r\n");
  if (persistence == Persistence::close) text.append("Connection: close\r\n");
  text.append("\r\n");
  return text;
}

}  // namespace cattery::http
