#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <variant>

#include "server/http/head_builder.h"

namespace cattery::http {

struct NeedMore {};

// Turns a connection's bytes into requests, one after the other. It does no I/O.
class RequestReader {
 public:
  explicit RequestReader(std::size_t max_header_size);
  ~RequestReader();

  // Room for bytes from the wire; then say how many came.
  std::span<char> prepare();
  void commit(std::size_t size);

  // Whether any bytes wait that belong to no head or body given out so far.
  bool has_input() const;
  std::string_view input() const;

  std::variant<NeedMore, RequestHead, Refusal> read_head();

  // After a head: whether the client would send another.
  bool keep_alive() const;
  // After a head: the body as far as it has come, without its framing. Empty if the framing broke.
  std::optional<std::string_view> body();
  void consume_body(std::size_t size);
  // Whether the wire has delivered all of the body.
  bool body_complete() const;
  // How much of it the wire still owes, if the request says.
  std::optional<std::uint64_t> body_outstanding() const;

  // After a complete body.
  Fields trailers() const;

  // From now on all input is body, and it is never complete.
  void stop_parsing();

  // After a complete body: gets ready for the next head.
  void next_request();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace cattery::http
