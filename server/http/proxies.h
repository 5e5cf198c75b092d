#pragma once

#include <string_view>
#include <vector>

#include "server/http/cidr.h"
#include "server/http/message.h"
#include "server/http/options.h"

namespace cattery::http {

// The proxies whose word about a client counts. Immutable, so any thread may use it.
class Proxies {
 public:
  // Throws std::runtime_error for a range or a field that it does not know.
  explicit Proxies(const ProxyOptions& options);

  bool trusts(std::string_view address) const;

  // What the fields of a request from a trusted proxy say.
  Forwarded read(const Fields& fields) const;

 private:
  // Its items, the last first. None unless the proxies set that field: they would pass a client's
  // own on as it is.
  std::vector<std::string_view> items(const Fields& fields, std::string_view name) const;

  std::vector<Cidr> trusted_;
  std::vector<std::string_view> headers_;
};

}  // namespace cattery::http
