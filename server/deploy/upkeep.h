#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>

#include "server/deploy/class_archive.h"
#include "server/deploy/home.h"
#include "server/deploy/jar_store.h"

namespace cattery::deploy {

// Tends work/cache/ once the deploys have paused: it drops what no app uses, and refreshes the
// class archive. Any thread may use it. It lasts until the process ends.
class Upkeep {
 public:
  Upkeep(const Home& home, const config::Config& config, JarStore& jars, ClassArchive& archive);

  // An app has started or gone.
  void note_change();

 private:
  using Clock = std::chrono::steady_clock;

  [[noreturn]] void run();
  void await_round();
  void sweep();

  const Home& home_;
  JarStore& jars_;
  ClassArchive& archive_;
  const std::chrono::milliseconds pause_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<Clock::time_point> last_change_;
  std::size_t rounds_ = 0;  // Since then.
};

}  // namespace cattery::deploy
