#pragma once

#include <set>
#include <string>
#include <vector>

#include "server/config/config.h"

namespace cattery::deploy {

// What apps.NAME.after makes of some apps.
struct StartOrder {
  struct Step {
    std::string app;
    std::vector<std::string> after;  // Each is in an earlier step.
  };

  StartOrder(const std::set<std::string>& apps, const config::Config& config);

  std::vector<Step> steps;
  // Each name that is left out, since it is no app's or closes a cycle. For the log.
  std::vector<std::string> problems;
};

}  // namespace cattery::deploy
