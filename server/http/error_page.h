#pragma once

#include <string>
#include <string_view>

#include "server/http/exchange.h"

namespace cattery::http {

inline constexpr std::string_view kErrorPageType = "text/html;charset=utf-8";

// Such as "Not Found"; empty for a status that has none.
std::string_view reason_phrase(int status);

// The server's own page for an error. `message` may be empty, and stays text whatever it holds.
std::string error_page(int status, std::string_view message);

// That page as the last response of an HTTP/1.1 connection, ready for the wire.
std::string closing_error(int status, std::string_view message);

// Answers with that page. Never waits.
void send_error(Exchange& exchange, int status, std::string_view message = {}, Fields fields = {});

}  // namespace cattery::http
