#include "server/admin/route.h"

#include <boost/json/serialize.hpp>

namespace cattery::admin {

void send_whole(http::Exchange& exchange, int status, std::string_view type, std::string_view body,
                http::Fields fields) {
  http::ResponseHead head;
  head.status = status;
  head.fields = std::move(fields);
  head.fields.add("Content-Type", type).add("Cache-Control", "no-store");
  head.fields.add("X-Content-Type-Options", "nosniff");
  exchange.begin(std::move(head));
  exchange.finish(body);
}

void Reply::send(http::Exchange& exchange) {
  send_whole(exchange, status, "application/json", boost::json::serialize(body) + "\n",
             std::move(fields));
}

std::optional<Call> Route::match(http::Exchange& exchange) const {
  Call call{exchange, "", ""};
  std::string_view path = exchange.request().target.path;
  for (std::string_view wanted = pattern; !wanted.empty(); wanted.remove_prefix(1)) {
    if (path.empty()) return std::nullopt;
    if (wanted == "**") {
      call.rest = path;
      return call;
    }
    const std::size_t taken = wanted[0] == '*' ? std::min(path.find('/'), path.size()) : 1;
    if (wanted[0] == '*') call.app = path.substr(0, taken);
    if (wanted[0] == '*' ? taken == 0 : wanted[0] != path[0]) return std::nullopt;
    path.remove_prefix(taken);
  }
  return path.empty() ? std::optional(call) : std::nullopt;
}

}  // namespace cattery::admin
