#pragma once

#include <vector>

#include "server/descriptor/part.h"

namespace cattery::descriptor {

// One app from `parts`, by the rules of Servlet 6.1 section 8.2.3, still without its mappings. The
// first part is web.xml's, and lists keep the parts' order. Throws std::runtime_error if two parts
// of one rank disagree on a value that no earlier rank settles.
WebApp merge(const std::vector<Part>& parts);

}  // namespace cattery::descriptor
