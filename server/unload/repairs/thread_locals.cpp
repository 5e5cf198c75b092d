#include <algorithm>

#include "server/unload/census.h"
#include "server/unload/force.h"
#include "server/unload/repairs/threads.h"

namespace cattery::unload::repairs {
namespace {

// Makes the entry stale, as the collector does when its ThreadLocal is gone, unless the thread may
// be using it. The thread then finds no value there, like a new one.
bool try_to_clear(const Thread& thread, const Object& entry, bool others_may_use_it,
                  Remains& remains) {
  const Object value = entry.field("value");
  const Suspension still(thread);
  const bool in_use = std::ranges::any_of(thread.frames(remains), [&](const Frame& frame) {
    if (frame.owner == Owner::jdk)
      return frame.type.class_name().starts_with("java.lang.ThreadLocal");
    return others_may_use_it && frame.owner == Owner::other_app;
  });
  if (in_use) return false;
  if (entry.field("value") != value) return true;
  entry.set("referent", Object());
  entry.set("value", Object());
  return true;
}

void clear_entry(const Thread& thread, const Object& entry, bool is_replaceable, Remains& remains) {
  const Object value = entry.field("value");
  // A worker may be replaced at any time, so no library can rely on what it keeps on one. On a
  // library's own thread, its objects stay.
  const Object held = is_replaceable ? remains.pinned_by(value) : remains.wrapped_in(value);
  if (!held) return;
  const auto failed = [&](const Thread&) {
    return !try_to_clear(thread, entry, held != value, remains);
  };
  if (!left_after(std::chrono::milliseconds(200), {thread}, failed).empty()) return;
  remains.report("Cleared a thread-local that held {}{}. Call remove() in a finally block.",
                 held.type_name(), held == value ? "" : " inside a " + value.type_name());
}

}  // namespace

void clear_thread_locals(Remains& remains) {
  const Census& census = census_of(remains);
  for (const Thread& thread : census.all_foreign()) {
    const bool is_replaceable = thread.is_attached() || census.is_foreign_worker(thread);
    for (const char* map : {"threadLocals", "inheritableThreadLocals"}) {
      for (const Object& entry : thread.object().field(map).field("table").elements()) {
        clear_entry(thread, entry, is_replaceable, remains);
      }
    }
  }
}

}  // namespace cattery::unload::repairs
