#pragma once

#include <vector>

#include "server/descriptor/part.h"
#include "server/descriptor/xml.h"

namespace cattery::descriptor {

// The text of a <url-pattern>. As on Tomcat, %20 in it stands for a space.
std::string decoded_pattern(const Element& pattern);
// Those of `parent`. Throws std::runtime_error if one is no pattern, and warns of a misleading one.
std::vector<std::string> checked_patterns(const Element& parent, WebApp& app);

// Add the parts' mappings to the merged components of `app`. A component gets the mappings of every
// part in the earliest rank that maps it. Both throw std::runtime_error naming a wrong mapping.
void map_servlets(const std::vector<Part>& parts, WebApp& app);
void map_filters(const std::vector<Part>& parts, WebApp& app);

}  // namespace cattery::descriptor
