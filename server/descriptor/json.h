#pragma once

#include <boost/json/value.hpp>

#include "server/descriptor/web_app.h"

namespace cattery::descriptor {

// The model as the Java side receives it. Each struct is an object whose keys are its fields'
// names, inherited ones included; Params is an object, and an empty optional is null.
boost::json::value to_json(const WebApp& app);

}  // namespace cattery::descriptor
