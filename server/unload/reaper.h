#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <filesystem>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "server/config/config.h"
#include "server/unload/retired.h"

namespace cattery::core {
struct LoaderHandle;
}

namespace cattery::unload {

// Follows each retired generation until its loader is known to be collected, or not to be. Any
// thread may use it. It lasts until the process ends.
class Reaper {
 public:
  struct Entry;
  using Ticket = std::shared_ptr<Entry>;
  using Loader = std::shared_ptr<const core::LoaderHandle>;

  // `dump_folder` exists only while a heap dump is read. What an earlier run left there is deleted.
  Reaper(const config::Unload& settings, std::filesystem::path dump_folder);
  ~Reaper();

  // A generation's steps, in their order. `was_overlapped` is as in Remains.
  Ticket begin_draining(Retired generation, const config::Deploy& settings, bool was_overlapped);
  void begin_stopping(const Ticket& ticket);
  // Releases what pins the loader, which may be null. Returns within a bounded time.
  void repair(const Ticket& ticket, const Loader& loader);
  void watch(const Ticket& ticket, Loader loader);

  // Oldest first.
  std::vector<Retired> list();
  // For each app, how many generations are in each State, with those that list() has forgotten.
  using Tally = std::array<std::size_t, 4>;
  std::map<std::string, Tally> tallies();
  // Settles what has stopped or is about to, looks at the leaks again, then lists.
  std::vector<Retired> collect();

  // The process is about to end, so nothing more is worth repairing.
  void close() { closed_ = true; }

 private:
  void run();
  bool await_work();
  void settle(bool leaks_too);
  std::vector<Ticket> outlast(std::vector<Ticket> tickets,
                              std::span<const std::chrono::milliseconds> waits);
  void judge(const std::vector<Ticket>& survivors);
  std::vector<Ticket> survivors_of(std::vector<Ticket> tickets);
  void run_repairs(const Ticket& ticket, const Loader& loader, bool has_survived);
  void note_mend(const Ticket& ticket, const Mend& mend);
  void note_leak(const Ticket& ticket, const std::vector<std::string>& path,
                 const std::string& why_no_path);
  void note_collected();

  const config::Unload settings_;
  const std::filesystem::path dump_folder_;
  std::atomic<bool> closed_ = false;
  std::mutex settling_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::list<Ticket> entries_;
  std::map<std::string, Tally> forgotten_;
};

}  // namespace cattery::unload
