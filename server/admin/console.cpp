#include "server/admin/console.h"

#include "server/admin/json.h"
#include "server/admin/route.h"
#include "server/deploy/files.h"
#include "server/http/media_types.h"

namespace cattery::admin {
namespace {

constexpr std::string_view kConsolePath = "/console/";

// The browser itself then refuses outside requests, frames around the page, and text as markup.
constexpr std::string_view kConsolePolicy =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'";

}  // namespace

bool is_for_console(const http::Request& request) {
  const std::string& path = request.target.path;
  return (request.method == "GET" || request.method == "HEAD") &&
         (path == "/" || path.starts_with(kConsolePath));
}

void send_console_file(http::Exchange& exchange, const std::filesystem::path& folder) {
  const std::string& path = exchange.request().target.path;
  const std::string name = path == "/" ? "index.html" : path.substr(kConsolePath.size());
  std::error_code unreadable;
  if (name.find('/') != std::string::npos || !is_regular_file(folder / name, unreadable)) {
    return Reply{404, error_json("The console has no such file. Its page is /.")}.send(exchange);
  }
  http::Fields fields;
  fields.add("Content-Security-Policy", kConsolePolicy);
  send_whole(exchange, 200, http::media_type(name), deploy::read_text(folder / name).value(),
             std::move(fields));
}

}  // namespace cattery::admin
