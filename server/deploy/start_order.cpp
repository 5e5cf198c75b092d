#include "server/deploy/start_order.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

namespace cattery::deploy {

StartOrder::StartOrder(const std::set<std::string>& apps, const config::Config& config) {
  std::vector<std::string> waiting;  // Each for the next.
  const std::function<void(const std::string&)> add = [&](const std::string& app) {
    if (std::ranges::count(steps, app, &Step::app) > 0) return;
    waiting.push_back(app);
    Step step{app, {}};
    for (const std::string& earlier : config.settings_for(app).after) {
      if (const auto cycle = std::ranges::find(waiting, earlier); cycle != waiting.end()) {
        problems.push_back(
            fmt::format("apps.{0}.after closes a cycle: {1} after {2}. {0} does not wait for {2}.",
                        app, fmt::join(cycle, waiting.end(), " after "), earlier));
      } else if (!apps.contains(earlier)) {
        problems.push_back(fmt::format(
            "apps.{0}.after names {1:?}, but there is no such app. {0} starts without it.", app,
            earlier));
      } else {
        add(earlier);
        step.after.push_back(earlier);
      }
    }
    waiting.pop_back();
    steps.push_back(std::move(step));
  };
  std::ranges::for_each(apps, add);
}

}  // namespace cattery::deploy
