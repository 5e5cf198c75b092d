#include "server/config/parsers.h"
#include "server/config/sections.h"

namespace cattery::config {

void read_section(const Setting& section, Http& http) {
  section.read({
      {"listen", http.listen, parse::address(http.listen)},
      {"workers", http.workers, parse::positive_count},
      {"queue", http.queue, parse::count},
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

}  // namespace cattery::config
