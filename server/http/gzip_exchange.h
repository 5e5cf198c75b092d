#pragma once

#include <memory>

#include "server/http/exchange.h"
#include "server/http/options.h"

namespace cattery::http {

// `plain`, with its response compressed where negotiate_gzip() says so. `options` must outlast it.
std::shared_ptr<Exchange> with_gzip(std::shared_ptr<Exchange> plain, const GzipOptions& options);

}  // namespace cattery::http
