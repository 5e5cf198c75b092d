#pragma once

#include <string>

#include "server/http/message.h"

namespace cattery::http {

// What the Connection field says.
enum class Persistence { unstated, keep_alive, close };

// The value of a Date field. It lasts until this thread calls again.
const std::string& current_date();

// The head as it goes on the wire, with its closing empty line.
std::string format_head(const ResponseHead& head, Persistence persistence, bool chunked);

}  // namespace cattery::http
