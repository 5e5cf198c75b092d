#pragma once

#include <boost/json/value.hpp>
#include <filesystem>
#include <functional>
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
  // A GET whose answer may be "not found" with more to say than an error.
  boost::json::value look_up(std::vector<std::string> path) const;
  // A GET of a stream. `take` gets each object as it arrives, and returns whether to read on.
  void follow(std::vector<std::string> path,
              const std::function<bool(const boost::json::value&)>& take) const;
};

}  // namespace cattery::cli
