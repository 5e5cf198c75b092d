#pragma once

#include <condition_variable>
#include <cstdint>
#include <optional>
#include <string>

#include "server/http/backlog.h"
#include "server/http/connection.h"
#include "server/http/http2/head.h"

namespace cattery::http {

// What an HTTP/2 session and an exchange share. It lasts while either needs it: a response goes on
// after its exchange, and an exchange after a reset. The connection's lock guards it.
struct Http2Stream {
  bool readable() const { return failure || read_timed_out || input_ended || !input.empty(); }
  bool writable() const { return failure || output.empty(); }

  std::int32_t id = 0;
  std::optional<Io> failure;
  std::condition_variable changed;
  bool abandoned = false;  // Its exchange is gone.

  std::optional<Http2HeadReader> head{std::in_place};  // Until it is complete.
  std::size_t block_size = 0;                          // Of the head, then of the trailers.
  std::string input;                                   // At most a window's worth.
  Fields trailers;
  bool input_ended = false;
  bool read_timed_out = false;
  Connection::Clock::time_point read_due = Connection::kNever;
  Exchange::Callback on_readable;

  Backlog output;
  Fields response_trailers;
  bool output_ended = false;  // No more will be added.
  bool falls_short = false;   // Of its Content-Length.
  Connection::Clock::time_point send_due = Connection::kNever;
  Exchange::Callback on_writable;
};

}  // namespace cattery::http
