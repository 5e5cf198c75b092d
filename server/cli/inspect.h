#pragma once

#include <boost/json/value.hpp>
#include <filesystem>
#include <string>

namespace cattery::cli {

// Describes the class file `file`, or the class `name` in the jar or WAR `file`. Throws
// std::runtime_error.
boost::json::value inspect(const std::filesystem::path& file, const std::string& name);

}  // namespace cattery::cli
