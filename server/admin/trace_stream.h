#pragma once

#include <functional>
#include <string>

#include "server/http/exchange.h"

namespace cattery::admin {

// Answers with the app's class loads and unloads, a JSON object on each line. Returns when the
// client has gone, or `is_stopping` holds.
void stream_trace(http::Exchange& exchange, const std::string& app,
                  const std::function<bool()>& is_stopping);

}  // namespace cattery::admin
