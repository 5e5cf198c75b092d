#pragma once

#include <filesystem>
#include <future>
#include <memory>
#include <optional>
#include <string>

#include "server/deploy/gate.h"
#include "server/deploy/link_check.h"
#include "server/deploy/patches.h"
#include "server/deploy/services.h"
#include "server/deploy/setup.h"
#include "server/deploy/status.h"

namespace cattery::deploy {

enum class Successor { none, due, started };

// One run of one release, with its own files and class loader. Its steps are taken in this order,
// one at a time. Its files go when it does.
class Generation {
 public:
  // Unpacks and scans the WAR or folder `release`. No code of the app runs. Throws
  // std::runtime_error.
  Generation(Services& services, const std::string& app, int number,
             const std::filesystem::path& release, Setup setup,
             std::shared_ptr<sessions::Ledger> sessions);
  ~Generation();

  // Throws std::runtime_error, or Failure if it times out or the server closes. The later steps are
  // still due then.
  void start();
  // Once, when it is certain to serve. The app's sessions are its own from here on.
  Lease lease();

  // Ends its upgraded connections, and waits, within the drain timeout, until no exchange holds the
  // lease.
  void drain(Successor successor);
  // Stops the app and repairs what it left behind, within a bounded time.
  void stop();
  // Hands the loader to the reaper. If the app's code never returns, neither does this.
  void release();

  const Start& report() const { return report_; }
  const Setup& setup() const { return setup_; }
  // Where the release is unpacked.
  std::filesystem::path copy() const { return folder_ / "root"; }
  // While it serves.
  Patches& patches() { return *patches_; }

 private:
  void stage(const std::filesystem::path& release, std::shared_ptr<sessions::Ledger> sessions);
  bool is_in_app() const;

  Services& services_;
  const std::string name_;
  const Setup setup_;
  const std::filesystem::path folder_;
  Start report_;
  std::shared_ptr<bridge::HostedApp> app_;
  std::optional<Patches> patches_;
  std::shared_ptr<const AddressGuard> guard_;
  std::optional<LinkCheck> links_;   // Until it drains.
  std::shared_future<void> in_app_;  // Its start, then its stop.
  std::shared_future<void> drained_;
  unload::Reaper::Ticket retired_;
};

}  // namespace cattery::deploy
