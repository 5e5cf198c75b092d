#pragma once

#include <filesystem>
#include <future>
#include <memory>
#include <string>

#include "server/deploy/gate.h"
#include "server/deploy/services.h"
#include "server/deploy/status.h"

namespace cattery::deploy {

// One run of one release, with its own files and class loader. Its steps are taken in this order,
// one at a time. Its files go when it does.
class Generation {
 public:
  // Unpacks and scans the WAR or folder `release`. No code of the app runs. Throws
  // std::runtime_error.
  Generation(Services& services, const std::string& app, int number,
             const std::filesystem::path& release, const config::AppSettings& settings,
             std::shared_ptr<bridge::SessionLedger> sessions);
  ~Generation();

  // Throws std::runtime_error, or Failure if it times out or the server closes. The later steps are
  // still due then.
  void start();
  // Once, when it is certain to serve. The app's sessions are its own from here on.
  Lease lease();

  // Waits, within the drain timeout, until no exchange holds the lease. `is_overlapped` says that
  // its successor has started already.
  void drain(bool is_overlapped);
  // Stops the app and repairs what it left behind, within a bounded time.
  void stop();
  // Hands the loader to the reaper. If the app's code never returns, neither does this.
  void release();

  const Start& report() const { return report_; }
  const config::AppSettings& settings() const { return settings_; }

 private:
  void stage(const std::filesystem::path& release, std::shared_ptr<bridge::SessionLedger> sessions);
  bool is_in_app() const;

  Services& services_;
  const std::string name_;
  const config::AppSettings settings_;
  const std::filesystem::path folder_;
  Start report_;
  std::shared_ptr<bridge::HostedApp> app_;
  std::shared_future<void> in_app_;  // Its start, then its stop.
  std::shared_future<void> drained_;
  unload::Reaper::Ticket retired_;
};

}  // namespace cattery::deploy
