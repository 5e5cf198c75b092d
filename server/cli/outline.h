#pragma once

#include <boost/json/value.hpp>
#include <string>

namespace cattery::cli {

// An object as indented text for a terminal. A list of plain objects becomes a table, and what is
// null or empty is left out.
std::string outline(const boost::json::value& object);

}  // namespace cattery::cli
