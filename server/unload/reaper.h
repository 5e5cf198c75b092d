#pragma once

#include <condition_variable>
#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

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

  Reaper();
  ~Reaper();

  // An entry is the caller's until it has been given to watch().
  Entry& begin_draining(const std::string& app, int generation);
  void begin_stopping(Entry& entry);
  // `loader`, which may be null, is the last thing of ours that holds it.
  void watch(Entry& entry, std::shared_ptr<const core::LoaderHandle> loader);

  // Oldest first.
  std::vector<Retired> list();
  // Settles what has stopped or is about to, then lists.
  std::vector<Retired> collect();

 private:
  void run();
  void settle();
  bool note_collected();

  std::mutex settling_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::list<Entry> entries_;
  bool news_ = false;
};

}  // namespace cattery::unload
