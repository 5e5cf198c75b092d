#include "server/http/proxies.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "server/http/syntax.h"

namespace cattery::http {
namespace {

constexpr std::string_view kForwarded = "Forwarded";
constexpr std::string_view kFor = "X-Forwarded-For";
constexpr std::string_view kProto = "X-Forwarded-Proto";
constexpr std::string_view kHost = "X-Forwarded-Host";
constexpr std::string_view kPort = "X-Forwarded-Port";
constexpr std::array kProxyHeaders{kForwarded, kFor, kProto, kHost, kPort};

// From the right, so that a quote that a client left open cannot swallow what a proxy appended.
std::string_view take_last_item(std::string_view& list) {
  std::size_t start = list.size();
  for (bool quoted = false; start > 0 && (quoted || list[start - 1] != ','); --start) {
    const bool escaped = quoted && start > 1 && list[start - 2] == '\\';
    if (list[start - 1] == '"' && !escaped) quoted = !quoted;
  }
  const std::string_view item = list.substr(start);
  list = list.substr(0, start > 0 ? start - 1 : 0);
  return syntax::trim(item);
}

// A client that is not named by an address must not pass for the proxy, which rules may admit.
void set_client(Forwarded& said, std::string_view node) {
  said.remote_port = 0;
  std::optional<std::string> address = canonical_address(node);
  if (!address) {
    auto [host, port] = syntax::split_authority(node);
    if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
    address = canonical_address(host);
    said.remote_port = port.value_or(0);
  }
  said.remote_address = address.value_or("unknown");
}

void set_scheme(Forwarded& said, std::string_view scheme) {
  if (scheme.empty()) return;
  said.secure = equals_ignoring_case(scheme, "https") || equals_ignoring_case(scheme, "wss");
}

void set_host(Forwarded& said, std::string_view host) {
  if (!host.empty() && syntax::is_host(host)) said.host = host;
}

}  // namespace

Proxies::Proxies(const ProxyOptions& options) {
  for (const std::string& text : options.trusted) {
    const std::optional<Cidr> range = Cidr::parse(text);
    if (!range) {
      throw std::runtime_error(fmt::format(
          "http.trusted_proxies has '{}'. Write an address, or a range such as 10.0.0.0/8.", text));
    }
    trusted_.push_back(*range);
  }
  for (const std::string& name : options.headers) {
    const auto known = std::ranges::find_if(
        kProxyHeaders, [&](std::string_view header) { return equals_ignoring_case(header, name); });
    if (known == kProxyHeaders.end()) {
      throw std::runtime_error(fmt::format("http.forwarded_headers has '{}'. Choose from: {}.",
                                           name, fmt::join(kProxyHeaders, ", ")));
    }
    headers_.push_back(*known);
  }
  if (headers_.size() > 1 && std::ranges::count(headers_, kForwarded) > 0) {
    throw std::runtime_error(
        "http.forwarded_headers has Forwarded beside others, which could contradict it. "
        "List it alone, or only X-Forwarded headers.");
  }
}

bool Proxies::trusts(std::string_view address) const {
  return std::ranges::any_of(trusted_, [&](const Cidr& range) { return range.contains(address); });
}

Forwarded Proxies::read(const Fields& fields) const {
  Forwarded said;
  // Each item was written by the hop that the item to its right names.
  for (const std::string_view item : items(fields, kForwarded)) {
    const std::string pairs = fmt::format(";{}", item);
    set_scheme(said, syntax::parameter(pairs, "proto").value_or(""));
    set_host(said, syntax::parameter(pairs, "host").value_or(""));
    set_client(said, syntax::parameter(pairs, "for").value_or(""));
    if (!trusts(said.remote_address)) break;
  }
  for (const std::string_view node : items(fields, kFor)) {
    set_client(said, node);
    if (!trusts(said.remote_address)) break;
  }

  // Nothing tells who wrote the earlier items of these.
  const auto last = [&](std::string_view name) {
    const std::vector<std::string_view> all = items(fields, name);
    return all.empty() ? std::string_view() : all.front();
  };
  set_scheme(said, last(kProto));
  set_host(said, last(kHost));
  said.port = syntax::parse_port(last(kPort)).value_or(0);
  return said;
}

std::vector<std::string_view> Proxies::items(const Fields& fields, std::string_view name) const {
  std::vector<std::string_view> found;
  if (std::ranges::count(headers_, name) == 0) return found;
  std::vector<std::string_view> lists = fields.find_all(name);
  for (; !lists.empty(); lists.pop_back()) {
    while (!lists.back().empty()) found.push_back(take_last_item(lists.back()));
  }
  return found;
}

}  // namespace cattery::http
