#include "server/deploy/upkeep.h"

#include <array>
#include <thread>

#include "server/bridge/census.h"
#include "server/core/apart.h"
#include "server/deploy/files.h"
#include "server/log/log.h"
#include "server/unload/native_memory.h"

namespace cattery::deploy {
namespace {

// In pauses after the last change. The later rounds catch the classes that requests load.
constexpr std::array kRoundsAfter{1, 6, 60};
// So that a server that is deployed to all day does not spend it archiving.
constexpr int kArchivesWithoutRest = 3;
constexpr int kPausesOfRest = 60;

}  // namespace

Upkeep::Upkeep(const Home& home, const config::Config& config, JarStore& jars,
               ClassArchive& archive)
    : home_(home),
      jars_(jars),
      archive_(archive),
      pause_(config.core.archive_after.value_or(*config::Core().archive_after)) {
  core::run_apart("upkeep", [this] { run(); });
}

void Upkeep::note_change() {
  const std::lock_guard lock(mutex_);
  last_change_ = Clock::now();
  rounds_ = 0;
  changed_.notify_one();
}

void Upkeep::run() {
  int archives = 0;
  for (Clock::time_point rested;;) {
    await_round();
    try {
      sweep();
      if (Clock::now() >= rested && archive_.refresh() && ++archives >= kArchivesWithoutRest) {
        rested = Clock::now() + pause_ * (kPausesOfRest - 1);
      }
    } catch (const std::exception& error) {
      log::warning("{} could not be tended. {}", home_.cache().string(), error.what());
    }
    unload::return_free_memory();
  }
}

void Upkeep::await_round() {
  std::unique_lock lock(mutex_);
  for (;;) {
    changed_.wait(lock, [this] { return last_change_ && rounds_ < kRoundsAfter.size(); });
    const Clock::time_point due = *last_change_ + pause_ * kRoundsAfter.at(rounds_);
    if (Clock::now() >= due) break;
    changed_.wait_until(lock, due);
  }
  ++rounds_;
}

void Upkeep::sweep() {
  jars_.sweep();
  const std::set<std::string> used = bridge::scans_in_use();
  std::error_code absent;
  for (const fs::path& scan : fs::directory_iterator(home_.scans(), absent)) {
    if (!used.contains(scan.filename())) discard_tree(scan);
  }
}

}  // namespace cattery::deploy
