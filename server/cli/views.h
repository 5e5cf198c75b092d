#pragma once

#include <boost/json/value.hpp>
#include <string>
#include <vector>

// The admin API's answers, as text for a terminal. Apps write some of it, so it is escaped.
namespace cattery::cli {

// One value of `object`; "-" for null.
std::string cell(const boost::json::value& object, std::string_view key);
// Each line by two spaces, and with a line break at the end.
std::string indented(const std::string& text);
std::string table(const std::vector<std::vector<std::string>>& rows);

std::string show_apps(const boost::json::value& apps);
std::string show_app(const boost::json::value& app);
std::string show_retired(const boost::json::value& generations);

}  // namespace cattery::cli
