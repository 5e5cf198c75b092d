#pragma once

#include <string>

#include "server/http/message.h"

namespace cattery::http {

// What the Connection field says.
enum class Persistence { unstated, keep_alive, close };

// The head as it goes on the wire, with its closing empty line.
std::string format_head(const ResponseHead& head, Persistence persistence, bool chunked);

}  // namespace cattery::http
