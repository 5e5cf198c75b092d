#include <algorithm>

#include "server/unload/census.h"
#include "server/unload/force.h"
#include "server/unload/repairs/threads.h"

namespace cattery::unload::repairs {
namespace {

using namespace std::chrono_literals;

// Has `stop` stop each of the app's pools of a kind, and expects its threads to end.
template <typename Stop>
void stop_pools(Remains& remains, Pool::Kind kind, Stop stop) {
  Census& census = census_of(remains);
  for (const Pool& pool : census.pools) {
    if (pool.kind != kind || !pool.is_the_apps) continue;
    stop(pool, pool.threads.front().name());
    census.ending.insert(census.ending.end(), pool.threads.begin(), pool.threads.end());
  }
}

void shut_down_pools(Remains& remains, Pool::Kind kind) {
  stop_pools(remains, kind, [&](const Pool& pool, const std::string& thread) {
    const bool was_asked = pool.object.ask("isShutdown", "()Z") != 0;
    pool.object.call("shutdownNow", "()Ljava/util/List;");
    if (was_asked) return;
    remains.report("Shut down the {} of the thread \"{}\".", pool.object.type_name(), thread);
  });
}

void destroy_groups_below(const Object& group, Remains& remains) {
  for (const Object& child : group.field("groups").elements()) {
    destroy_groups_below(child, remains);
    if (!remains.owns(child) || child.number("nthreads") > 0) continue;
    remains.report("Destroyed the thread group \"{}\", a {}.", child.field("name").text(),
                   child.type_name());
    child.call("destroy", "()V");
  }
}

}  // namespace

void stop_http_servers(Remains& remains) {
  stop_pools(remains, Pool::Kind::http_server, [&](const Pool& pool, const std::string&) {
    const Object address = pool.object.call("getAddress", "()Ljava/net/InetSocketAddress;");
    remains.report("Stopped the HttpServer on port {}.", address.ask("getPort", "()I"));
    pool.object.call("stop", "(I)V", 0);
  });
}

void stop_http_clients(Remains& remains) {
  stop_pools(remains, Pool::Kind::http_client, [&](const Pool& pool, const std::string& thread) {
    remains.report("Shut down the HttpClient of the thread \"{}\".", thread);
    pool.threads.front().interrupt();
  });
}

void close_watch_services(Remains& remains) {
  stop_pools(remains, Pool::Kind::watch_service, [&](const Pool& pool, const std::string& thread) {
    remains.report("Closed the WatchService of the thread \"{}\".", thread);
    pool.object.call("close", "()V");
  });
}

// As Timer.cancel() does.
void cancel_timers(Remains& remains) {
  stop_pools(remains, Pool::Kind::timer, [&](const Pool& pool, const std::string& name) {
    const Thread& thread = pool.threads.front();
    const core::Synchronized lock(pool.object);
    if (thread.object().number("newTasksMayBeScheduled") != 0 || pool.object.number("size") > 0) {
      remains.report("Cancelled the timer \"{}\".", name);
    }
    thread.object().set("newTasksMayBeScheduled", 0);
    pool.object.call("clear", "()V");
    thread.interrupt();
  });
}

void shut_down_executors(Remains& remains) { shut_down_pools(remains, Pool::Kind::executor); }

void shut_down_fork_join_pools(Remains& remains) {
  shut_down_pools(remains, Pool::Kind::fork_join);
}

void interrupt_threads(Remains& remains) {
  Census& census = census_of(remains);
  // An app that has just told a thread to end has done nothing wrong.
  for (const Thread& thread : left_after(200ms, census.own, &Thread::is_alive)) {
    const Object code = remains.wrapped_in(thread.object());
    remains.report("Interrupted the thread \"{}\"{}.", thread.name(),
                   code ? ", which runs " + code.type_name() : "");
    thread.interrupt();
    census.ending.push_back(thread);
  }
}

void unblock_threads(Remains& remains) {
  for (const Thread& thread : left_after(500ms, census_of(remains).ending, &Thread::is_alive)) {
    const std::string closed = close_what_blocks(thread, remains);
    if (closed.empty()) continue;
    remains.report("Closed the {} that the thread \"{}\" was waiting on.", closed, thread.name());
  }
}

void stop_stubborn_threads(Remains& remains) {
  const std::vector<Thread> stubborn =
      left_after(500ms, census_of(remains).ending, &Thread::is_alive);
  left_after(500ms, stubborn, [&](const Thread& thread) {
    throw_out(thread, remains);
    return !left_after(20ms, {thread}, &Thread::is_alive).empty();
  });
  for (const Thread& thread : stubborn) {
    if (thread.is_alive()) {
      remains.report("The thread \"{}\" cannot be stopped. Have it end when it is interrupted.",
                     thread.name());
    } else {
      remains.report("Stopped the thread \"{}\" by force. Have it end when it is interrupted.",
                     thread.name());
    }
  }
}

void destroy_thread_groups(Remains& remains) {
  Object top = Object::class_named("java.lang.Thread")
                   .call_static("currentThread", "()Ljava/lang/Thread;")
                   .call("getThreadGroup", "()Ljava/lang/ThreadGroup;");
  // From JDK 19 on, a group holds its children weakly.
  if (!top.has("nthreads")) return;
  while (const Object parent = top.field("parent")) top = parent;
  destroy_groups_below(top, remains);
}

}  // namespace cattery::unload::repairs
