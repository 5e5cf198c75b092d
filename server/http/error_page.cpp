#include "server/http/error_page.h"

#include <fmt/core.h>

#include <boost/beast/http/status.hpp>

#include "server/http/response_head.h"

namespace cattery::http {
namespace {

std::string as_html_text(std::string_view text) {
  std::string html;
  for (const char c : text) {
    if (std::string_view("<>&\"'").find(c) == std::string_view::npos) {
      html += c;
    } else {
      html += fmt::format("&#{};", static_cast<int>(c));
    }
  }
  return html;
}

}  // namespace

std::string_view reason_phrase(int status) {
  namespace beast = boost::beast::http;
  const beast::status known = beast::int_to_status(status);
  if (known == beast::status::unknown) return {};
  return beast::obsolete_reason(known);
}

std::string error_page(int status, std::string_view message) {
  return fmt::format(
      "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\"><title>{0} {1}</title>\n"
      "<h1>{0} {1}</h1>\n{2}</html>\n",
      status, reason_phrase(status),
      message.empty() ? "" : fmt::format("<p>{}</p>\n", as_html_text(message)));
}

std::string closing_error(int status, std::string_view message) {
  const std::string page = error_page(status, message);
  ResponseHead head;
  head.status = status;
  head.fields.add("Content-Type", kErrorPageType);
  head.content_length = page.size();
  return format_head(head, Persistence::close, false) + page;
}

void send_error(Exchange& exchange, int status, std::string_view message, Fields fields) {
  ResponseHead head;
  head.status = status;
  head.fields = std::move(fields.add("Content-Type", kErrorPageType));
  exchange.begin(std::move(head));
  exchange.finish(error_page(status, message));
}

}  // namespace cattery::http
