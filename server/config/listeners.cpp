#include <arpa/inet.h>

#include "server/config/parsers.h"
#include "server/config/sections.h"

namespace cattery::config {
namespace {

bool is_loopback(const std::string& host) {
  in6_addr address{};
  if (inet_pton(AF_INET6, host.c_str(), &address) != 1) return host.starts_with("127.");
  return IN6_IS_ADDR_LOOPBACK(&address);
}

}  // namespace

void read_section(const Setting& section, Http& http) {
  section.read({
      {"listen", http.listen, parse::address(http.listen)},
      {"workers", http.workers, parse::positive_count},
      {"queue", http.queue, parse::count},
      {"queue_timeout", http.queue_timeout, parse::positive_duration},
      {"max_connections", http.max_connections, parse::positive_count},
      {"max_slow_clients", http.max_slow_clients, parse::positive_count},
      {"max_streams", http.max_streams, parse::positive_count},
      {"max_header_size", http.max_header_size, parse::size},
      {"timeout", http.timeout, parse::positive_duration},
      {"gzip", http.gzip, parse::flag},
      {"gzip_min_size", http.gzip_min_size, parse::size},
      {"gzip_types", http.gzip_types, parse::list_of(parse::media_type)},
      {"trusted_proxies", http.trusted_proxies, parse::list_of(parse::network)},
      {"forwarded_headers", http.forwarded_headers, parse::list_of(parse::text)},
  });
}

void read_section(const Setting& section, Https& https) {
  section.read({
      {"listen", https.listen, parse::nullable(parse::address({"0.0.0.0", 8443}))},
      {"certificate", https.certificate, parse::path},
      {"key", https.key, parse::path},
      {"key_password", https.key_password, parse::nullable(parse::text)},
      {"client_ca", https.client_ca, parse::nullable(parse::path)},
      {"redirect_port", https.redirect_port, parse::nullable(parse::port)},
  });
}

void read_section(const Setting& section, Admin& admin) {
  const auto plain_address = [&](const Setting& setting) {
    Address address = parse::address(admin.listen)(setting);
    if (admin.insecure || is_loopback(address.host)) return address;
    setting.fail(
        "beyond loopback, the token and the WARs would travel unencrypted. Use admin.https_listen, "
        "or set admin.insecure to true.");
  };
  section.read({
      {"insecure", admin.insecure, parse::flag},
      {"listen", admin.listen, plain_address},
      {"https_listen", admin.https_listen, parse::nullable(parse::address(Admin().listen))},
  });
}

}  // namespace cattery::config
