#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/http/fields.h"
#include "server/http/target.h"

namespace cattery::http {

// What a trusted proxy said about its own client. Empty or 0 where it said nothing.
struct Forwarded {
  std::optional<bool> secure;
  std::string remote_address;
  std::uint16_t remote_port = 0;
  std::string host;  // As in a Host field.
  std::uint16_t port = 0;
};

// A request up to its body. It has been checked: the framing is sound and so is the Host field.
// In HTTP/2 the names of fields are in lower case, and "host" holds the :authority.
struct Request {
  std::string method;
  Target target;
  int version = 11;  // 10, 11 or 20.
  Fields fields;
  std::optional<std::uint64_t> content_length;
  bool chunked = false;        // A body of unknown length follows; in HTTP/2 too.
  std::int32_t stream_id = 0;  // Only in HTTP/2.
  bool secure = false;         // The client used HTTPS: to us, or to a trusted proxy.
  std::shared_ptr<const Forwarded> forwarded;  // Mostly null. origin_of() applies it.

  std::string_view scheme() const { return secure ? "https" : "http"; }
  bool has_body() const { return chunked || content_length.value_or(0) > 0; }
};

// A response up to its body. The connection adds Date, unless `fields` has one, and the framing:
// `fields` holds no Content-Length, Transfer-Encoding or "Connection: close".
struct ResponseHead {
  int status = 200;
  Fields fields;
  std::optional<std::uint64_t> content_length;  // Unknown means chunked.
  bool close = false;                           // Close the connection afterwards.
  bool has_trailers = false;  // It is then chunked, whatever its length. HTTP/1.0 gets none.
};

// A piece of a body that comes from a file: `text`, then `length` bytes from `offset`.
struct FilePart {
  std::string text;
  std::uint64_t offset = 0;
  std::uint64_t length = 0;
};

std::uint64_t size_of(const std::vector<FilePart>& parts);

// What a TLS handshake settled.
struct TlsFacts {
  std::string protocol;    // Such as "TLSv1.3".
  std::string cipher;      // Its IANA name, such as "TLS_AES_256_GCM_SHA384".
  int key_size = 0;        // The cipher's, in bits.
  std::string session_id;  // In hexadecimal. It stays when the client resumes the session.
  // In DER, the client's own first. Empty unless it sent one, which has then been verified.
  std::vector<std::string> client_certificates;
};

// The two ends of a connection.
struct Peer {
  std::uint64_t connection_id = 0;
  std::string remote_address;
  std::string local_address;
  std::uint16_t remote_port = 0;
  std::uint16_t local_port = 0;
  std::uint16_t https_port = 0;         // Where a redirect to HTTPS leads; 0 if nowhere.
  std::shared_ptr<const TlsFacts> tls;  // Null on a plain connection.
};

// Who asked, and under which name: as a trusted proxy says, else as the socket and Host do.
struct Origin {
  std::string remote_address;
  std::uint16_t remote_port = 0;
  std::string server_name;  // An IPv6 address is in brackets.
  std::uint16_t server_port = 0;
};

Origin origin_of(const Request& request, const Peer& peer);

// The methods that the server as a whole admits, as an Allow field lists them.
inline constexpr std::string_view kServerMethods = "GET, HEAD, POST, PUT, DELETE, OPTIONS";

}  // namespace cattery::http
