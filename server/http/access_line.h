#pragma once

#include <cstdint>
#include <ctime>
#include <string>
#include <string_view>

#include "server/http/message.h"

namespace cattery::http {

struct Access {
  const Request& request;  // Without a target, if it could not be read.
  const Peer& peer;
  std::time_t began;
  int status;
  std::uint64_t body_size = 0;
  std::string_view user{};
};

// A line in the combined log format, with its end. It lasts until this thread calls again.
const std::string& access_line(const Access& access);

}  // namespace cattery::http
