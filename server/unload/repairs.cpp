#include "server/unload/repairs.h"

#include "server/unload/repairs/threads.h"

namespace cattery::unload {
namespace {

using namespace repairs;

// Registries come before threads: a pool that one of them still leads to would pass for a shared
// one.
constexpr Repair kRepairs[] = {
    {"http-servers", stop_http_servers},
    {"http-clients", stop_http_clients},
    {"watch-services", close_watch_services},
    {"timers", cancel_timers},
    {"executors", shut_down_executors},
    {"fork-join-pools", shut_down_fork_join_pools},
    {"threads", interrupt_threads},
    {"blocked-threads", unblock_threads},
    {"stubborn-threads", stop_stubborn_threads},
    {"thread-groups", destroy_thread_groups},
    {"shared-tasks", cancel_shared_tasks},
    {"stuck-calls", end_stuck_calls},
    {"context-loaders", reset_context_loaders},
    {"security-contexts", reset_security_contexts},
    {"thread-handlers", reset_thread_handlers},
    {"thread-locals", clear_thread_locals},
};

}  // namespace

std::span<const Repair> all_repairs() { return kRepairs; }

std::vector<std::string_view> repair_names() {
  std::vector<std::string_view> names;
  for (const Repair& repair : kRepairs) names.push_back(repair.name);
  return names;
}

}  // namespace cattery::unload
