#include <algorithm>

#include "server/unload/census.h"
#include "server/unload/force.h"
#include "server/unload/repairs/threads.h"

namespace cattery::unload::repairs {
namespace {

constexpr int kCancelledTimerTask = 3;

// As TimerTask.cancel() and then Timer.purge() do.
void remove_from_timer(const Object& queue, const Object& task) {
  const core::Synchronized lock(queue);
  task.set("state", kCancelledTimerTask);
  for (auto i = static_cast<int>(queue.number("size")); i > 0; --i) {
    if (queue.call("get", "(I)Ljava/util/TimerTask;", i) == task)
      queue.call("quickRemove", "(I)V", i);
  }
  queue.call("heapify", "()V");
  queue.call("notify", "()V");
}

// Returns the class that it was in. Once it has moved on, an interrupt would hit another app's
// call.
std::string interrupt_in_app(const Thread& thread, Remains& remains) {
  const Suspension still(thread);
  const std::vector<Frame> frames = thread.frames(remains);
  const auto innermost = std::ranges::find(frames, Owner::app, &Frame::owner);
  if (innermost == frames.end()) return "";
  thread.raise_interrupt_flag();
  return innermost->type.class_name();
}

void take_off(const Pool& pool, const Object& task) {
  if (pool.kind == Pool::Kind::timer) return remove_from_timer(pool.object, task);
  if (pool.kind == Pool::Kind::http_server) {
    pool.object.call("removeContext", "(Lcom/sun/net/httpserver/HttpContext;)V", task);
    return;
  }
  if (task.is_a("java.util.concurrent.Future")) task.ask("cancel", "(Z)Z", false);
  if (pool.kind == Pool::Kind::executor) pool.object.ask("remove", "(Ljava/lang/Runnable;)Z", task);
}

}  // namespace

void cancel_shared_tasks(Remains& remains) {
  for (const Pool& pool : census_of(remains).pools) {
    if (pool.is_the_apps) continue;
    for (const Object& task : app_tasks_in(pool, remains)) {
      remains.report("Took {} off the shared thread \"{}\", which goes on.",
                     remains.wrapped_in(task).type_name(), pool.threads.front().name());
      take_off(pool, task);
    }
  }
}

// Only the server's threads and pools' workers are made to survive a call that throws.
void end_stuck_calls(Remains& remains) {
  using namespace std::chrono_literals;
  const Census& census = census_of(remains);
  const auto in_app = [&](const Thread& thread) {
    return thread.runs_code_of(Owner::app, remains);
  };
  std::vector<Thread> stuck = census.all_foreign();
  std::erase_if(stuck, [&](const Thread& thread) {
    return !thread.is_attached() && !census.is_foreign_worker(thread);
  });

  stuck = left_after(200ms, stuck, in_app);
  for (const Thread& thread : stuck) {
    const std::string place = interrupt_in_app(thread, remains);
    if (place.empty()) continue;
    remains.report("Ended a call that was still in {}, on the thread \"{}\".", place,
                   thread.name());
  }
  stuck = left_after(500ms, stuck, in_app);
  for (const Thread& thread : stuck) close_what_blocks(thread, remains);
  left_after(500ms, left_after(100ms, stuck, in_app), [&](const Thread& thread) {
    throw_out(thread, remains);
    return !left_after(20ms, {thread}, in_app).empty();
  });
}

void reset_context_loaders(Remains& remains) {
  const Object shared = remains.loader().field("parent");
  for (const Thread& thread : census_of(remains).all_foreign()) {
    const auto has_it = [&] { return remains.owns(thread.object().field("contextClassLoader")); };
    // The server's own threads put theirs back when their call returns.
    if (!has_it() || thread.is_attached()) continue;
    remains.report("Gave the shared thread \"{}\" another context class loader. It goes on.",
                   thread.name());
    const Suspension still(thread);
    if (has_it()) thread.object().set("contextClassLoader", shared);
  }
}

void reset_security_contexts(Remains& remains) {
  for (const Thread& thread : census_of(remains).all_foreign()) {
    if (!remains.pinned_by(inherited_context_of(thread))) continue;
    thread.object().set(kInheritedContext, Object());
    remains.report("Cleared the security context that the shared thread \"{}\" inherited.",
                   thread.name());
  }
}

void reset_thread_handlers(Remains& remains) {
  for (const Thread& thread : census_of(remains).all_foreign()) {
    const Object handler = remains.wrapped_in(thread.object().field("uncaughtExceptionHandler"));
    if (!handler) continue;
    thread.object().set("uncaughtExceptionHandler", Object());
    remains.report("Removed the uncaught-exception handler {} from the thread \"{}\".",
                   handler.type_name(), thread.name());
  }
}

}  // namespace cattery::unload::repairs
