#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cattery::migration {

// The classes that a web.xml, a fragment or a TLD names for its servlets, filters, listeners and
// tags. None if it is not well formed: saying what is wrong is the job of its real reader.
std::vector<std::string> declared_classes(std::string_view xml);

}  // namespace cattery::migration
