#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <mutex>
#include <optional>
#include <string>

#include "server/deploy/releases.h"
#include "server/deploy/runner.h"
#include "server/deploy/source.h"
#include "server/deploy/status.h"
#include "server/deploy/turns.h"

namespace cattery::deploy {

// One app's name: decides which release should run, and tells the user what came of it. Any
// thread may use it, and its changes take turns. It lasts until the process ends.
class App {
 public:
  App(Services& services, const std::string& name);

  const std::string& name() const { return name_; }
  // Nothing while no such app is deployed.
  std::optional<AppStatus> status() const;
  // The generation that serves, which may be retired at any moment. It waits for no turn. Throws
  // Failure if there is none.
  std::shared_ptr<bridge::HostedApp> hosted() const;
  std::shared_ptr<bridge::HostedApp> hosted_if_any() const { return runner_.hosted(); }

  // Those that webapps/ has, the latest first. An entry without one counts as "".
  std::vector<std::string> versions() const;

  // When the server starts: expect() at once, then resume() on a thread of its own.
  void expect();
  void resume();
  // Follows what has happened to its entry and its context file, on another thread.
  void follow_source_soon();

  // The admin's calls. Each throws Failure. deploy() returns whether the app is a new one, and
  // takes the version from the name of `war`.
  bool deploy(const std::filesystem::path& war);
  void reload();
  void start();
  void stop();
  void roll_back();
  void undeploy();
  // If that was the latest, the one before it takes over.
  void undeploy_version(const std::string& version);
  Patches::Plan patch(bridge::ClassFiles classes);

  // Stops the app and takes no more changes.
  void shut_down();

 private:
  using Turn = std::unique_lock<Turns>;

  // What nobody has asked for, in app_following.cpp.
  void resume_release();
  void follow_source();
  void follow_context(const Source& source);
  void run_kept_instead(const std::string& failure);
  void consider(const Source& source);
  void hold_back_if_half_copied(const Source& source);
  void run_held_back(const std::string& stamp);
  void unattended(const std::function<void()>& change) const;

  // In app_patching.cpp.
  void swap(const Patches::Plan& plan);
  bool follows_in_place(const Source& source);

  Turn take_turn();
  Turn take_turn_if_deployed();
  void remove_entries();
  std::optional<Source> look();
  void run_latest();
  void run_source(const Source& source);
  void run_current(const std::string& failure);
  void adopt(int release, const std::string& stamp);
  enum class Files { latest, earlier };  // Whether a release is a copy of the app's entry.
  Files files_of(int release);
  void run(int release, Files files, const std::function<void()>& commit);
  void attempt(const std::string& what, const std::function<void()>& change);
  void forget();
  void publish(const std::function<void(AppStatus&)>& change);
  void unpublish();
  Releases& releases();

  Services& services_;
  const std::string name_;

  Turns turns_;  // For the next seven.
  Runner runner_;
  std::optional<Releases> releases_;
  bool awaits_resume_ = false;
  std::string refused_;    // The stamp of the source that last failed.
  std::string held_back_;  // The same, if it only looked half copied.
  std::string context_;    // The stamp of the context file that was last tried.
  std::vector<std::string> notes_;

  std::atomic<bool> closed_ = false;
  std::atomic<bool> follow_pending_ = false;

  mutable std::mutex status_mutex_;
  std::optional<AppStatus> status_;
};

}  // namespace cattery::deploy
