#pragma once

#include <boost/json/value.hpp>

#include "server/config/config.h"

// Settings for the Java side, under the names of their fields. Times are in milliseconds.
namespace cattery::config {

boost::json::value to_json(const Limits& limits);
boost::json::value to_json(const Naming& naming);
boost::json::value to_json(const Security& security);

}  // namespace cattery::config
