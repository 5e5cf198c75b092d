#pragma once

#include <array>
#include <boost/json/value.hpp>
#include <string_view>
#include <vector>

#include "server/deploy/status.h"
#include "server/unload/retired.h"

// The admin API's JSON. Scripts rely on these names: add to them, but never change one.
namespace cattery::admin {

// In the order of the enumerators.
inline constexpr std::array kAppStates{"starting", "serving", "stopped", "failed"};
inline constexpr std::array kRetiredStates{"draining", "stopped", "unloaded", "leaked"};

// Messages quote file names, which need not be UTF-8; JSON has to be.
boost::json::string json_text(std::string_view text);
boost::json::value json_text_or_null(std::string_view text);
boost::json::array json_texts(const std::vector<std::string>& texts);

boost::json::value to_json(const deploy::AppStatus& app);
boost::json::value to_json(const unload::Retired& generation);
boost::json::value error_json(std::string_view message);

template <typename T>
boost::json::value to_json(const std::vector<T>& items) {
  boost::json::array array;
  for (const T& item : items) array.push_back(to_json(item));
  return array;
}

}  // namespace cattery::admin
