#pragma once

#include <boost/json/value.hpp>
#include <string>
#include <string_view>

// The admin API's answers, as text for a terminal.
namespace cattery::cli {

// Control characters but for line breaks are escaped, since apps write some of this text.
std::string printable(std::string_view text);

std::string show_apps(const boost::json::value& apps);
std::string show_app(const boost::json::value& app);
std::string show_retired(const boost::json::value& generations);

}  // namespace cattery::cli
