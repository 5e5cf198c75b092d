#pragma once

#include <filesystem>

#include "server/http/exchange.h"

namespace cattery::admin {

// Whether the request is for the console's page or one of its files. They hold nothing of this
// server's, so they need no token.
bool is_for_console(const http::Request& request);

// Answers such a request from `folder`.
void send_console_file(http::Exchange& exchange, const std::filesystem::path& folder);

}  // namespace cattery::admin
