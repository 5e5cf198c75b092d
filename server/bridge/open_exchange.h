#pragma once

#include <jni.h>

#include <memory>
#include <string>

#include "server/bridge/handle_table.h"
#include "server/bridge/packer.h"
#include "server/http/exchange.h"
#include "server/mapping/mapper.h"

namespace cattery::bridge {

class ServletSite;

// A request that goes to Java. It is in the table from the call until the end of the request.
struct OpenExchange {
  std::shared_ptr<http::Exchange> exchange;
  const ServletSite* site;
  mapping::Match match;

  // The request that a login interrupted, whose body stands in for the client's.
  struct Replay {
    std::string content_type;
    std::string body;
  };
  std::shared_ptr<const Replay> replay = nullptr;
};

HandleTable<OpenExchange>& open_exchanges();

// As Java's Head reads it.
void pack_head(Packer& packer, const http::Request& request);

// Binds the methods of cattery.servlet.Exchange.
void bind_exchange_natives(JNIEnv* env, jclass type);

}  // namespace cattery::bridge
