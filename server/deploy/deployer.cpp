#include "server/deploy/deployer.h"

#include "server/core/apart.h"
#include "server/deploy/app_name.h"
#include "server/deploy/failure.h"
#include "server/deploy/files.h"
#include "server/log/log.h"

namespace cattery::deploy {

Deployer::Deployer(Services& services) : services_(services) {
  const auto sources = list_sources(services.home.webapps());
  for (const auto& kept : fs::directory_iterator(services.home.kept())) {
    if (!sources.contains(kept.path().filename())) Releases::discard(kept);
  }
  for (const auto& [name, entries] : sources) {
    try {
      app(name).expect();
    } catch (const Failure&) {
      continue;  // The watcher reports the bad name.
    }
  }
  for (App* each : all()) {
    ++resuming_;
    core::run_apart("deploy", [this, each] {
      each->resume();
      --resuming_;
    });
  }
  watcher_.emplace(services.home.webapps(),
                   [this](const std::string& name) { source_changed(name); });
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
  const std::lock_guard lock(mutex_);
  std::unique_ptr<App>& found = apps_[name];
  if (!found) found = std::make_unique<App>(services_, name);
  return *found;
}

App& Deployer::deployed(const std::string& name) const {
  const std::lock_guard lock(mutex_);
  const auto found = apps_.find(name);
  if (found == apps_.end() || !found->second->status()) throw no_such_app(name);
  return *found->second;
}

void Deployer::shut_down(std::chrono::milliseconds limit) {
  announce_shutdown();
  services_.closing = true;
  const auto deadline = std::chrono::steady_clock::now() + limit;
  std::map<App*, std::shared_future<void>> stops;
  for (App* each : all()) stops[each] = core::run_apart("deploy", [each] { each->shut_down(); });
  for (const auto& [each, stop] : stops) {
    if (stop.wait_until(deadline) == std::future_status::ready) continue;
    if (const auto status = each->status()) log::warning("{} did not stop in time.", status->name);
  }
}

void Deployer::source_changed(const std::string& name) {
  if (stopping_) return;
  try {
    app(name).follow_source_soon();
  } catch (const Failure& failure) {
    if (!list_sources(services_.home.webapps()).contains(name)) return;
    log::error("An entry in webapps/ is not deployed. {}", failure.what());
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
