#include "server/deploy/deployer.h"

#include <algorithm>

#include "server/core/apart.h"
#include "server/deploy/app_name.h"
#include "server/deploy/failure.h"
#include "server/deploy/files.h"
#include "server/deploy/start_order.h"
#include "server/log/log.h"

namespace cattery::deploy {

Deployer::Deployer(Services& services) : services_(services) {
  std::map<std::string, Place> places = services.places.list();
  for (const auto& kept : fs::directory_iterator(services.home.kept())) {
    // A volume may be mounted late, which should not cost an app its sessions and its rollback.
    const Place& place = places[kept.path().filename()];
    if (!place.has_app() && place.named_by.empty()) Releases::discard(kept);
  }
  std::set<std::string> names;
  for (const auto& [name, place] : places) {
    if (!place.has_app()) continue;
    try {
      app(name).expect();
      names.insert(name);
    } catch (const Failure&) {
      continue;  // The watcher reports the bad name.
    }
  }
  resume_in_order(names);
  watcher_.emplace(services.home.webapps(), services.places,
                   [this](const std::string& name) { source_changed(name); });
}

void Deployer::resume_in_order(const std::set<std::string>& names) {
  const StartOrder order(names, services_.config);
  for (const std::string& problem : order.problems) log::warning("{}", problem);
  std::map<App*, std::shared_future<void>> resumed;
  for (const StartOrder::Step& step : order.steps) {
    std::map<const App*, std::shared_future<void>> earlier;
    for (const std::string& name : step.after) earlier.insert(*resumed.find(&app(name)));
    App* each = &app(step.app);
    ++resuming_;
    resumed[each] = core::run_apart("deploy", [this, each, earlier] {
      for (const auto& [other, start] : earlier) {
        start.wait();
        const std::optional<AppStatus> status = other->status();
        if (stopping_ || (status && status->state == AppState::serving)) continue;
        log::warning("{} starts without {}, which is not running.", each->name(), other->name());
      }
      each->resume();
      --resuming_;
    });
  }
}

std::vector<AppStatus> Deployer::list() const {
  std::vector<AppStatus> statuses;
  for (const App* each : all()) {
    if (auto status = each->status()) statuses.push_back(std::move(*status));
  }
  return statuses;
}

App& Deployer::app(const std::string& name) {
  check_app_name(name);
  const std::string plain = VersionedName(name).app;
  const std::lock_guard lock(mutex_);
  std::unique_ptr<App>& found = apps_[plain];
  if (!found) found = std::make_unique<App>(services_, plain);
  return *found;
}

App& Deployer::deployed(const std::string& name) const {
  const std::lock_guard lock(mutex_);
  const auto found = apps_.find(name);
  if (found == apps_.end() || !found->second->status()) throw no_such_app(name);
  return *found->second;
}

void Deployer::announce_shutdown() {
  stopping_ = true;
  services_.routes.announce_shutdown();
}

void Deployer::shut_down(std::chrono::milliseconds limit) {
  announce_shutdown();
  services_.closing = true;
  std::set<std::string> names;
  for (const App* each : all()) names.insert(each->name());
  const StartOrder order(names, services_.places.config());

  using Clock = std::chrono::steady_clock;
  struct Stop {
    std::shared_future<void> done;
    Clock::time_point deadline;
  };
  std::map<std::string, std::vector<Stop>> awaited;
  std::map<const App*, Stop> stops;
  for (auto step = order.steps.rbegin(); step != order.steps.rend(); ++step) {
    const std::vector<Stop>& later = awaited[step->app];
    Clock::time_point begins_by = Clock::now();
    for (const Stop& stop : later) begins_by = std::max(begins_by, stop.deadline);
    App* each = &app(step->app);
    stops[each] = {core::run_apart("deploy",
                                   [each, later] {
                                     for (const Stop& stop : later)
                                       stop.done.wait_until(stop.deadline);
                                     each->shut_down();
                                   }),
                   begins_by + limit};
    for (const std::string& name : step->after) awaited[name].push_back(stops[each]);
  }
  for (const auto& [each, stop] : stops) {
    if (stop.done.wait_until(stop.deadline) == std::future_status::ready) continue;
    if (each->status()) log::warning("{} did not stop in time.", each->name());
  }
}

void Deployer::source_changed(const std::string& name) {
  if (stopping_) return;
  try {
    app(name).follow_source_soon();
  } catch (const Failure& failure) {
    const Place place = services_.places.of(name);
    if (!place.has_app()) return;
    log::error("An entry {} is not deployed. {}",
               place.named_by.empty() ? "in webapps/" : "that " + place.named_by + " names",
               failure.what());
  }
}

std::vector<App*> Deployer::all() const {
  const std::lock_guard lock(mutex_);
  std::vector<App*> apps;
  apps.reserve(apps_.size());
  for (const auto& [name, each] : apps_) apps.push_back(each.get());
  return apps;
}

}  // namespace cattery::deploy
