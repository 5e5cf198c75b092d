#pragma once

#include <boost/json/value.hpp>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "server/http/exchange.h"

namespace cattery::admin {

// A whole response, which no cache keeps.
void send_whole(http::Exchange& exchange, int status, std::string_view type, std::string_view body,
                http::Fields fields = {});

struct Reply {
  int status;
  boost::json::value body;
  http::Fields fields{};

  void send(http::Exchange& exchange);
};

// An authorised request, on a worker's thread.
struct Call {
  http::Exchange& exchange;
  std::string app;   // The segment in the place of the pattern's "*".
  std::string rest;  // All that stands in the place of a closing "**".
};

struct Route {
  std::string_view method;
  std::string_view pattern;
  // Gives nothing if it has answered by itself. What it throws becomes an error's JSON.
  std::function<std::optional<Reply>(const Call&)> answer;

  // Nothing if the request's path is not this route's.
  std::optional<Call> match(http::Exchange& exchange) const;
};

}  // namespace cattery::admin
