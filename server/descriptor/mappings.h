#pragma once

#include <vector>

#include "server/descriptor/part.h"

// Add the parts' mappings to the merged components of `app`. A component gets the mappings of every
// part in the earliest rank that maps it. Both throw std::runtime_error naming a wrong mapping.
namespace cattery::descriptor {

void map_servlets(const std::vector<Part>& parts, WebApp& app);
void map_filters(const std::vector<Part>& parts, WebApp& app);

}  // namespace cattery::descriptor
