#pragma once

#include <filesystem>
#include <functional>
#include <future>
#include <memory>
#include <string>
#include <vector>

#include "server/deploy/generation.h"

namespace cattery::deploy {

// Runs the generations of one app, and moves its requests and sessions from one to the next. Not
// for two threads at once. It lasts until the process ends.
class Runner {
 public:
  Runner(Services& services, std::string app);

  // Null if none does.
  Generation* serving() const { return serving_.get(); }
  // The same, but any thread may ask.
  std::shared_ptr<bridge::HostedApp> hosted() const { return gate_.app(); }
  // Of all its generations. Any thread may ask.
  http::Traffic::Counts traffic() const { return gate_.traffic(); }

  // Starts `release` and, once `commit` has returned, gives it the requests. If either throws, so
  // does this, and the release that was serving still is.
  void replace(const std::filesystem::path& release, const Setup& setup,
               const std::function<void()>& commit);

  // Has requests wait for the next replace() or stop().
  void hold_requests();
  // Returns once every generation has stopped and the sessions are saved. Requests get 404.
  void stop();
  // As stop(), but the sessions end, and requests go to the app above.
  void withdraw();

 private:
  std::shared_ptr<Generation> stage(const std::filesystem::path& release, const Setup& setup);
  void start(const std::shared_ptr<Generation>& next, const std::function<void()>& commit);
  void stop_then_start(const std::shared_ptr<Generation>& next,
                       const std::function<void()>& commit);
  void retire(std::shared_ptr<Generation> generation, Successor successor = Successor::none);
  std::shared_ptr<sessions::Ledger> new_ledger() const;
  void retire_serving();
  void await_stops();

  Services& services_;
  const std::string name_;
  Gate gate_;
  std::shared_ptr<sessions::Ledger> sessions_;
  const std::filesystem::path session_file_;
  int last_generation_ = 0;
  std::shared_ptr<Generation> serving_;
  std::filesystem::path serving_release_;
  std::vector<std::shared_future<void>> stops_;
};

}  // namespace cattery::deploy
