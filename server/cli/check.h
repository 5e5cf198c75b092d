#pragma once

#include <boost/json/value.hpp>
#include <filesystem>
#include <string>

namespace cattery::cli {

struct CheckRequest {
  std::filesystem::path app;  // A WAR or a folder.
  std::filesystem::path home = ".";
  std::string name;  // If empty, that of `app`.
  bool verify = false;
};

// Checks the app as a deploy in that home would see it, and changes nothing there. It starts the
// process's JVM. Throws std::runtime_error if a deploy would fail before it came to link.
boost::json::value check(const CheckRequest& request);

// For a terminal: the result of check(), and an array of findings, a line or two each.
std::string show_check(const boost::json::value& result);
std::string show_findings(const boost::json::value& findings);

}  // namespace cattery::cli
