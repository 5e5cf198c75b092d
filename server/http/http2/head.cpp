#include "server/http/http2/head.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "server/http/syntax.h"

namespace cattery::http {

void Http2HeadReader::add(std::string_view name, std::string_view value) {
  if (name == ":method") method_ = value;
  if (name == ":path") path_ = value;
  if (name == ":authority") authority_ = value;
  if (name == ":scheme" && value != "http" && value != "https") {
    refuse({400, "The URL's scheme is neither http nor https."});
  }
  if (name.starts_with(':')) return;

  start();
  if (name == "cookie") {
    cookies_.append(cookies_.empty() ? "" : "; ").append(value);
  } else if (name != "host" || authority_.empty()) {
    builder_.add(name, value);
  } else if (!equals_ignoring_case(value, authority_)) {
    refuse({400, "The URL and the Host field name different hosts."});
  }
  if (name == "content-length") {
    std::from_chars(value.data(), value.data() + value.size(), content_length_.emplace());
  }
}

void Http2HeadReader::start() {
  if (std::exchange(started_, true)) return;
  builder_.start(method_, path_, 20);
  if (!authority_.empty()) builder_.add("host", authority_);
}

std::variant<RequestHead, Refusal> Http2HeadReader::finish(bool has_body) {
  start();
  if (!cookies_.empty()) builder_.add("cookie", cookies_);
  auto result = builder_.finish();
  if (auto* head = std::get_if<RequestHead>(&result)) {
    head->request.content_length = content_length_;
    head->request.chunked = has_body && !content_length_;
  }
  return result;
}

void add_for_http2(FieldList& list, const Fields& fields) {
  static constexpr std::array<std::string_view, 6> kOfTheConnection{
      "Connection", "Keep-Alive", "Proxy-Connection", "TE", "Transfer-Encoding", "Upgrade"};
  for (std::string_view rest = fields.wire(); !rest.empty();) {
    const std::string_view name = syntax::take_until(rest, ':');
    const std::string_view value = syntax::take_until(rest, '\r');
    syntax::take_until(rest, '\n');
    const auto is_named = [&](std::string_view other) { return equals_ignoring_case(name, other); };
    if (std::ranges::none_of(kOfTheConnection, is_named)) list.emplace_back(name, value);
  }
}

}  // namespace cattery::http
