#include "server/http/message.h"

#include "server/http/syntax.h"

namespace cattery::http {

std::uint64_t size_of(const std::vector<FilePart>& parts) {
  std::uint64_t size = 0;
  for (const FilePart& part : parts) size += part.text.size() + part.length;
  return size;
}

Origin origin_of(const Request& request, const Peer& peer) {
  static const Forwarded nothing;
  const Forwarded& proxy = request.forwarded ? *request.forwarded : nothing;

  Origin origin{peer.remote_address, peer.remote_port, {}, 0};
  if (!proxy.remote_address.empty()) {
    origin.remote_address = proxy.remote_address;
    if (proxy.remote_port != 0) origin.remote_port = proxy.remote_port;
  }

  std::string_view host = proxy.host;
  if (host.empty()) host = request.fields.find("Host").value_or("");
  if (host.empty()) {
    const bool ipv6 = peer.local_address.find(':') != std::string::npos;
    origin.server_name = ipv6 ? "[" + peer.local_address + "]" : peer.local_address;
    origin.server_port = peer.local_port;
  } else {
    const syntax::Authority authority = syntax::split_authority(host);
    origin.server_name = authority.host;
    origin.server_port = authority.port.value_or(request.secure ? 443 : 80);
  }
  if (proxy.port != 0) origin.server_port = proxy.port;
  return origin;
}

}  // namespace cattery::http
