#pragma once

#include <jni.h>

#include <memory>

#include "server/bridge/handle_table.h"
#include "server/http/exchange.h"
#include "server/mapping/mapper.h"

namespace cattery::bridge {

class ServletSite;

// A request that goes to Java. It is in the table from the call until the end of the request.
struct OpenExchange {
  std::shared_ptr<http::Exchange> exchange;
  const ServletSite* site;
  mapping::Match match;
};

HandleTable<OpenExchange>& open_exchanges();

// Binds the methods of cattery.servlet.Exchange.
void bind_exchange_natives(JNIEnv* env, jclass type);

}  // namespace cattery::bridge
