#include "server/unload/census.h"

#include <algorithm>
#include <array>
#include <limits>
#include <optional>

#include "server/unload/heap.h"

namespace cattery::unload {
namespace {

constexpr int kAllFrames = std::numeric_limits<int>::max();
constexpr const char* kWorker = "java.util.concurrent.ThreadPoolExecutor$Worker";
constexpr const char* kDelayScheduler = "java.util.concurrent.DelayScheduler";

// Many thread factories wrap the worker that they are given. Then only its stack leads to it.
Object wrapped_worker_of(const Thread& thread, Remains& remains) {
  const std::vector<Frame> frames = thread.frames(remains);
  const auto has = [&](const auto& value, auto part) {
    return std::ranges::count(frames, value, part) > 0;
  };
  if (!has(Object::class_named(kWorker), &Frame::type)) return {};
  if (!has(Owner::app, &Frame::owner) && !remains.owns(thread.object().field("contextClassLoader")))
    return {};
  for (const Object& local : locals_of(thread.object(), kAllFrames)) {
    if (local.is_a(kWorker) && local.field("thread") == thread.object()) return local;
  }
  return {};
}

// The class of a thread or of its task, and the field there that leads to the pool.
struct Mark {
  const char* type;
  const char* field;
  Pool::Kind kind;
};

constexpr std::array<Mark, 6> kMarks{{
    {kWorker, "this$0", Pool::Kind::executor},
    {"java.util.concurrent.ForkJoinWorkerThread", "pool", Pool::Kind::fork_join},
    {"java.util.TimerThread", "queue", Pool::Kind::timer},
    {"sun.net.httpserver.ServerImpl$Dispatcher", "this$0", Pool::Kind::http_server},
    {"jdk.internal.net.http.HttpClientImpl$SelectorManager", "owner", Pool::Kind::http_client},
    {"sun.nio.fs.LinuxWatchService$Poller", "watcher", Pool::Kind::watch_service},
}};

std::optional<Pool> pool_of(const Thread& thread, Remains& remains) {
  for (const Object& part : {thread.object(), task_of(thread.object())}) {
    for (const Mark& mark : kMarks) {
      if (part.is_a(mark.type)) return Pool{mark.kind, part.field(mark.field), {thread}};
    }
  }
  if (remains.circumstances.has_survived && thread.object().is_a(kDelayScheduler)) {
    for (const Object& local : locals_of(thread.object(), kAllFrames)) {
      if (local.is_a("java.util.concurrent.ForkJoinPool"))
        return Pool{Pool::Kind::fork_join, local, {thread}};
    }
  }
  const Object worker = wrapped_worker_of(thread, remains);
  if (!worker) return std::nullopt;
  return Pool{Pool::Kind::executor, worker.field("this$0"), {thread}};
}

// From JDK 25 on, a fork-join pool has delayed tasks, known only to the stack of one of its
// threads.
std::vector<Object> delayed_tasks_in(const Pool& pool) {
  for (const Thread& thread : pool.threads) {
    if (!thread.object().is_a(kDelayScheduler)) continue;
    for (const Object& local : locals_of(thread.object(), kAllFrames)) {
      if (local.type_name().starts_with(std::string("[L") + kDelayScheduler))
        return local.elements();
    }
  }
  return {};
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

bool is_marked_by_the_app(const Thread& thread, Remains& remains) {
  return remains.owns(thread.object().field("contextClassLoader")) ||
         remains.pinned_by(inherited_context_of(thread)) ||
         thread.runs_code_of(Owner::app, remains);
}

bool waits_for_file_changes(const Thread& thread, Remains& remains) {
  const Object service = Object::class_named("sun.nio.fs.AbstractWatchService");
  return std::ranges::count(thread.frames(remains), service, &Frame::type) > 0;
}

// On later JDKs, the threads of a client and of a watch service inherit nothing.
bool has_met_the_app(const Pool& pool, const Census& census, Remains& remains) {
  const auto any = [&](const std::vector<Thread>& threads, auto test) {
    return std::ranges::any_of(threads, [&](const Thread& each) { return test(each, remains); });
  };
  return any(pool.threads, is_marked_by_the_app) || !app_tasks_in(pool, remains).empty() ||
         (pool.kind == Pool::Kind::http_client && remains.pinned_by(pool.object)) ||
         (pool.kind == Pool::Kind::watch_service && any(census.own, waits_for_file_changes));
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
    if (!pool.is_the_apps && !is_the_common_pool(pool) && has_met_the_app(pool, census, remains))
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
  if (pool.kind == Pool::Kind::fork_join && remains.circumstances.has_survived)
    tasks = delayed_tasks_in(pool);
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
