#include "server/http/head_builder.h"

#include "server/http/syntax.h"

namespace cattery::http {

void HeadBuilder::start(std::string_view method, std::string_view target, int version) {
  head_.request.method = method;
  head_.request.version = version;
  wire_.reserve(256);
  if (method == "OPTIONS" && target == "*") {
    head_.request.target.raw_path = "*";
    return;
  }
  auto parsed = parse_target(target);
  if (const auto* bad = std::get_if<BadTarget>(&parsed)) return refuse({400, bad->reason});
  head_.request.target = std::move(std::get<Target>(parsed));
}

void HeadBuilder::add(std::string_view name, std::string_view value) {
  wire_.append(name).append(": ").append(value).append("\r\n");
  if (equals_ignoring_case(name, "Host")) check_host(value);
  if (equals_ignoring_case(name, "Content-Length")) check_length(value);
  if (equals_ignoring_case(name, "Transfer-Encoding")) check_coding(value);
  if (equals_ignoring_case(name, "Expect")) check_expectation(value);
}

void HeadBuilder::refuse(const Refusal& refusal) {
  if (!refusal_) refusal_ = refusal;
}

std::variant<RequestHead, Refusal> HeadBuilder::finish() {
  if (head_.request.version != 10 && hosts_ == 0) refuse({400, "The request has no Host field."});
  if (refusal_) return *refusal_;
  head_.request.fields = Fields::from_wire(std::move(wire_));
  return std::move(head_);
}

void HeadBuilder::check_host(std::string_view host) {
  const std::string& authority = head_.request.target.authority;
  if (++hosts_ > 1) refuse({400, "The request has more than one Host field."});
  if (!syntax::is_host(host)) {
    refuse({400, "The Host field is not a host name or an address, with an optional port number."});
  }
  if (!authority.empty() && !equals_ignoring_case(authority, host)) {
    refuse({400, "The URL and the Host field name different hosts."});
  }
}

void HeadBuilder::check_length(std::string_view length) {
  if (++lengths_ > 1 || length.find(',') != std::string_view::npos) refuse(kUnclearLength);
}

void HeadBuilder::check_coding(std::string_view coding) {
  if (head_.request.version == 10) refuse({400, "HTTP/1.0 has no Transfer-Encoding."});
  if (!equals_ignoring_case(coding, "chunked")) {
    refuse({400, "The only Transfer-Encoding that the server reads is chunked."});
  }
}

void HeadBuilder::check_expectation(std::string_view expectation) {
  if (!equals_ignoring_case(expectation, "100-continue")) {
    refuse({417, "The only expectation that the server meets is 100-continue."});
  }
  head_.expects_continue = head_.request.version != 10;
}

}  // namespace cattery::http
