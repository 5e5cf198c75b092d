#pragma once

#include <vector>

#include "server/descriptor/web_app.h"
#include "server/http/message.h"

namespace cattery::deploy {

// An app's RemoteAddr and RemoteCIDR valves. Immutable, so any thread may use it.
class AddressGuard {
 public:
  // Throws std::runtime_error naming the line of a valve that cannot be enforced.
  explicit AddressGuard(const std::vector<descriptor::AddressValve>& valves);
  ~AddressGuard();

  // The status for a client that one of them turns away; 0 if all admit it.
  int refusal_of(const http::Request& request, const http::Peer& peer) const;

 private:
  class Valve;
  std::vector<Valve> valves_;
};

}  // namespace cattery::deploy
