#pragma once

#include <vector>

#include "server/unload/remains.h"
#include "server/unload/thread.h"

namespace cattery::unload {

// An object of the JDK's with threads that wait for its work.
struct Pool {
  enum class Kind { executor, fork_join, timer, http_server, http_client, watch_service };

  Kind kind;
  Object object;  // For a timer, its queue: the Timer itself may have been collected.
  std::vector<Thread> threads;
  bool is_the_apps = false;
};

// Whose each thread is.
struct Census {
  std::vector<Pool> pools;
  std::vector<Thread> own;      // The app's, outside any pool.
  std::vector<Thread> foreign;  // Outside any pool too.
  std::vector<Thread> ending;   // The app's that a repair has asked to end.

  // In a pool or not.
  std::vector<Thread> all_foreign() const;
  bool is_foreign_worker(const Thread& thread) const;
};

// Taken once in a pass, at first need.
Census& census_of(Remains& remains);

// The pool's waiting tasks, or a server's contexts, that are the app's.
std::vector<Object> app_tasks_in(const Pool& pool, Remains& remains);

// The security context that a thread inherits, on the JDKs that have one.
inline constexpr std::string_view kInheritedContext = "inheritedAccessControlContext";
Object inherited_context_of(const Thread& thread);

}  // namespace cattery::unload
