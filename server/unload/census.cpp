#include "server/unload/census.h"

#include <algorithm>
#include <optional>

#include "server/unload/heap.h"

namespace cattery::unload {
namespace {

constexpr const char* kWorker = "java.util.concurrent.ThreadPoolExecutor$Worker";

// Many thread factories wrap the worker that they are given. Then only its stack leads to it.
Object wrapped_worker_of(const Thread& thread, Remains& remains) {
  const std::vector<Frame> frames = thread.frames(remains);
  const auto has = [&](const auto& value, auto part) {
    return std::ranges::count(frames, value, part) > 0;
  };
  if (!has(Object::class_named(kWorker), &Frame::type)) return {};
  if (!has(Owner::app, &Frame::owner) && !remains.owns(thread.object().field("contextClassLoader")))
    return {};
  for (const Object& local : locals_of(thread.object(), static_cast<int>(frames.size()) + 100)) {
    if (local.is_a(kWorker) && local.field("thread") == thread.object()) return local;
  }
  return {};
}

std::optional<Pool> pool_of(const Thread& thread, Remains& remains) {
  const Object& object = thread.object();
  const auto pool = [&](Pool::Kind kind, const Object& found) {
    return Pool{kind, found, {thread}};
  };
  if (object.is_a("java.util.TimerThread")) return pool(Pool::Kind::timer, object.field("queue"));
  if (object.is_a("java.util.concurrent.ForkJoinWorkerThread")) {
    return pool(Pool::Kind::fork_join, object.field("pool"));
  }
  const Object task = task_of(object);
  if (task.type_name() == "sun.net.httpserver.ServerImpl$Dispatcher") {
    return pool(Pool::Kind::http_server, task.field("this$0"));
  }
  const Object worker = task.is_a(kWorker) ? task : wrapped_worker_of(thread, remains);
  return worker ? std::optional(pool(Pool::Kind::executor, worker.field("this$0"))) : std::nullopt;
}

bool is_own(const Thread& thread, Remains& remains) {
  const Object task = task_of(thread.object());
  if (remains.owns(thread.object()) || remains.owns(task)) return true;
  // The JDK's lasting threads, a Cleaner's for one, run apps' code too. These have just one task.
  if (!thread.is_virtual() && !task.is_a("java.util.concurrent.Future") &&
      !task.is_a("java.util.concurrent.ThreadPerTaskExecutor$TaskRunner")) {
    return false;
  }
  const std::vector<Frame> frames = thread.frames(remains);
  const auto first = std::ranges::find_if(
      frames.rbegin(), frames.rend(), [](const Frame& frame) { return frame.owner != Owner::jdk; });
  return first != frames.rend() && first->owner == Owner::app;
}

bool has_met_the_app(const Pool& pool, Remains& remains) {
  return !app_tasks_in(pool, remains).empty() ||
         std::ranges::any_of(pool.threads, [&](const Thread& thread) {
           return remains.owns(thread.object().field("contextClassLoader")) ||
                  remains.pinned_by(inherited_context_of(thread)) ||
                  thread.runs_code_of(Owner::app, remains);
         });
}

bool is_made_of_the_apps_classes(const Pool& pool, Remains& remains) {
  return remains.owns(pool.object) ||
         (pool.kind == Pool::Kind::executor && remains.owns(pool.object.field("threadFactory"))) ||
         (pool.kind == Pool::Kind::fork_join && remains.owns(pool.object.field("factory")));
}

bool is_the_common_pool(const Pool& pool) {
  return pool.kind == Pool::Kind::fork_join &&
         pool.object == Object::class_named("java.util.concurrent.ForkJoinPool")
                            .call_static("commonPool", "()Ljava/util/concurrent/ForkJoinPool;");
}

// A pool's threads take their context loader from whoever happens to give it work, so that says
// nothing about its owner. A pool is the app's if nothing leads to it but the app and the pool's
// own threads.
void settle_by_reach(const std::vector<Pool*>& doubtful, const Census& census, Remains& remains) {
  std::vector<Object> walls = loaded_classes();
  std::erase_if(walls,
                [&](const Object& type) { return remains.owner_of_class(type) != Owner::app; });
  walls.push_back(remains.loader());
  // These hold on to a pool only to clean up after it.
  walls.push_back(Object::class_named("jdk.internal.ref.CleanerImpl$PhantomCleanableRef"));
  walls.push_back(Object::class_named("java.lang.ref.Finalizer"));
  for (const Thread& thread : census.own) walls.push_back(thread.object());
  for (const Pool& pool : census.pools) {
    if (!pool.is_the_apps && std::ranges::count(doubtful, &pool) == 0) continue;
    for (const Thread& thread : pool.threads) walls.push_back(thread.object());
    if (pool.is_the_apps) walls.push_back(pool.object);
  }
  for (const Thread& thread : census.foreign) {
    if (thread.object().is_a("java.util.concurrent.DelayScheduler") &&
        std::ranges::count(doubtful, thread.object().field("pool"), &Pool::object) > 0) {
      walls.push_back(thread.object());
    }
  }

  std::vector<Object> targets;
  targets.reserve(doubtful.size());
  for (const Pool* pool : doubtful) targets.push_back(pool->object);
  const std::vector<bool> reached = reachable_around(targets, walls);
  for (std::size_t i = 0; i < doubtful.size(); ++i) doubtful[i]->is_the_apps = !reached[i];
}

void take(Census& census, Remains& remains) {
  for (const Thread& thread : Thread::all()) {
    std::optional<Pool> pool = pool_of(thread, remains);
    if (!pool) {
      (is_own(thread, remains) ? census.own : census.foreign).push_back(thread);
    } else if (auto known = std::ranges::find(census.pools, pool->object, &Pool::object);
               known != census.pools.end()) {
      known->threads.push_back(thread);
    } else {
      census.pools.push_back(std::move(*pool));
    }
  }
  std::vector<Pool*> doubtful;
  for (Pool& pool : census.pools) {
    pool.is_the_apps = is_made_of_the_apps_classes(pool, remains);
    if (!pool.is_the_apps && !is_the_common_pool(pool) && has_met_the_app(pool, remains))
      doubtful.push_back(&pool);
  }
  if (!doubtful.empty() && remains.circumstances.may_walk_heap)
    settle_by_reach(doubtful, census, remains);
}

}  // namespace

std::vector<Thread> Census::all_foreign() const {
  std::vector<Thread> threads = foreign;
  for (const Pool& pool : pools) {
    if (!pool.is_the_apps) threads.insert(threads.end(), pool.threads.begin(), pool.threads.end());
  }
  return threads;
}

bool Census::is_foreign_worker(const Thread& thread) const {
  return std::ranges::any_of(pools, [&](const Pool& pool) {
    return !pool.is_the_apps &&
           (pool.kind == Pool::Kind::executor || pool.kind == Pool::Kind::fork_join) &&
           std::ranges::count(pool.threads, thread.object(), &Thread::object) > 0;
  });
}

Census& census_of(Remains& remains) {
  if (!remains.census) {
    auto census = std::make_shared<Census>();
    take(*census, remains);
    remains.census = std::move(census);
  }
  return *remains.census;
}

std::vector<Object> app_tasks_in(const Pool& pool, Remains& remains) {
  std::vector<Object> tasks;
  if (pool.kind == Pool::Kind::timer) tasks = pool.object.field("queue").elements();
  if (pool.kind == Pool::Kind::executor) {
    const Object queue = pool.object.field("workQueue");
    if (remains.owner_of(queue) != Owner::other_app) tasks = queue.elements();
  }
  if (pool.kind == Pool::Kind::http_server) {
    tasks = pool.object.field("contexts").field("list").elements();
    std::erase_if(tasks,
                  [&](const Object& context) { return !remains.owns(context.field("handler")); });
    return tasks;
  }
  std::erase_if(tasks, [&](const Object& task) { return !remains.wrapped_in(task); });
  return tasks;
}

Object inherited_context_of(const Thread& thread) {
  return thread.object().has(kInheritedContext) ? thread.object().field(kInheritedContext)
                                                : Object();
}

}  // namespace cattery::unload
