#pragma once

#include "server/descriptor/web_app.h"
#include "server/descriptor/xml.h"

// Each reads one topic from the outermost element of a descriptor into `app`, and throws
// std::runtime_error naming the line of a mistake.
namespace cattery::descriptor {

void read_security(const Element& root, WebApp& app);
void read_jsp_config(const Element& root, WebApp& app);
// What the app expects in JNDI, and its lifecycle callbacks.
void read_environment(const Element& root, WebApp& app);

}  // namespace cattery::descriptor
