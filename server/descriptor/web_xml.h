#pragma once

#include "server/descriptor/part.h"
#include "server/descriptor/xml.h"

namespace cattery::descriptor {

// Reads a web.xml or a web-fragment.xml of any version, apart from its ordering. An element that it
// does not know gives a warning. Throws std::runtime_error.
Part read_descriptor(Document document, Rank rank);

}  // namespace cattery::descriptor
