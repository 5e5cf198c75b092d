#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "server/http/fields.h"
#include "server/http/target.h"

namespace cattery::http {

// A request up to its body. It has been checked: the framing is sound and so is the Host field.
struct Request {
  std::string method;
  Target target;
  int version = 11;  // 10 or 11.
  Fields fields;
  std::optional<std::uint64_t> content_length;
  bool chunked = false;

  bool has_body() const { return chunked || content_length.value_or(0) > 0; }
};

// A response up to its body. The connection adds Date, unless `fields` has one, and the framing:
// `fields` holds no Content-Length, Transfer-Encoding or "Connection: close".
struct ResponseHead {
  int status = 200;
  Fields fields;
  std::optional<std::uint64_t> content_length;  // Unknown means chunked.
  bool close = false;                           // Close the connection afterwards.
};

// A piece of a body that comes from a file: `text`, then `length` bytes from `offset`.
struct FilePart {
  std::string text;
  std::uint64_t offset = 0;
  std::uint64_t length = 0;
};

// The two ends of a connection.
struct Peer {
  std::uint64_t connection_id = 0;
  std::string remote_address;
  std::string local_address;
  std::uint16_t remote_port = 0;
  std::uint16_t local_port = 0;
};

}  // namespace cattery::http
