#pragma once

#include "server/unload/remains.h"

// The repairs that concern threads. docs/repairs.md says what each does.
namespace cattery::unload::repairs {

// What the app left running. Threads that do not end when they are asked are unblocked, then
// stopped.
void stop_http_servers(Remains& remains);
void stop_http_clients(Remains& remains);
void close_watch_services(Remains& remains);
void cancel_timers(Remains& remains);
void shut_down_executors(Remains& remains);
void shut_down_fork_join_pools(Remains& remains);
void interrupt_threads(Remains& remains);
void unblock_threads(Remains& remains);
void stop_stubborn_threads(Remains& remains);
void destroy_thread_groups(Remains& remains);

// What the app left on other people's threads.
void cancel_shared_tasks(Remains& remains);
void end_stuck_calls(Remains& remains);
void reset_context_loaders(Remains& remains);
void reset_security_contexts(Remains& remains);
void reset_thread_handlers(Remains& remains);
void clear_thread_locals(Remains& remains);

}  // namespace cattery::unload::repairs
