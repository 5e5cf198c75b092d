#pragma once

#include <boost/json/value.hpp>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <vector>

namespace cattery::cli {

// The admin endpoint of a running server.
struct Remote {
  std::filesystem::path home = ".";
  std::string url;  // If given, the token comes from CATTERY_TOKEN.

  // `path` is below /api. Throws std::runtime_error, with the server's own words if it refused.
  boost::json::value call(const std::string& method, std::vector<std::string> path,
                          const std::filesystem::path& body = {}) const;
};

}  // namespace cattery::cli
