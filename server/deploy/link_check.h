#pragma once

#include <memory>
#include <thread>

#include "server/bridge/app_plan.h"
#include "server/deploy/findings.h"
#include "server/deploy/services.h"

namespace cattery::deploy {

// One generation's link check, as deploy.check asks for it. Destroying it abandons a check that is
// under way, and waits until that has let go of the generation's files.
class LinkCheck {
 public:
  // No code of the app runs. Under `strict` it checks the app now, and throws std::runtime_error
  // with the errors. Under `warn` it only looks at the class path.
  LinkCheck(Services& services, const bridge::AppPlan& plan);
  ~LinkCheck();

  // Once, when the generation is certain to serve. Logs what is known, and leaves the rest to the
  // background.
  void begin();

  // Null under `off`.
  std::shared_ptr<const Findings> findings() const { return findings_; }

 private:
  class Job;

  std::string app_;
  std::shared_ptr<Findings> findings_;
  std::unique_ptr<Job> job_;  // Until it begins.
  std::jthread background_;
};

}  // namespace cattery::deploy
