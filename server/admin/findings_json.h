#pragma once

#include <boost/json/array.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "server/deploy/findings.h"

namespace cattery::admin {

// The link checker's findings, then the other warnings of a deployment, in one form.
boost::json::array findings_json(const std::vector<linkage::Finding>& findings,
                                 const std::vector<std::string>& warnings);

std::string_view name_of(deploy::Findings::State state);

}  // namespace cattery::admin
