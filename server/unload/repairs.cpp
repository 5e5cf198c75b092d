#include "server/unload/repairs.h"

#include "server/unload/repairs/defaults.h"
#include "server/unload/repairs/jasper.h"
#include "server/unload/repairs/registries.h"
#include "server/unload/repairs/threads.h"

namespace cattery::unload {
namespace {

using namespace repairs;

// Registries come before threads: a pool that one of them still leads to would pass for a shared
// one. The searches of the heap come last, when the most has been let go.
constexpr Repair kRepairs[] = {
    {"shutdown-hooks", remove_shutdown_hooks},
    {"shared-hooks", detach_shutdown_hooks},
    {"jdbc-drivers", deregister_jdbc_drivers},
    {"jmx-listeners", remove_jmx_listeners},
    {"jmx-connectors", stop_jmx_connectors},
    {"mbeans", unregister_mbeans},
    {"mbean-servers", release_mbean_servers},
    {"rmi-objects", unexport_rmi_objects},
    {"security-providers", remove_security_providers},
    {"secure-randoms", reset_secure_randoms},
    {"image-plugins", deregister_image_plugins},
    {"awt-contexts", detach_awt_contexts},
    {"zone-providers", remove_zone_providers},
    {"preference-listeners", remove_preference_listeners},
    {"jfr-hooks", remove_jfr_hooks},
    {"log-handlers", remove_log_handlers},
    {"system-properties", remove_system_properties},

    {"streams", restore<Defaults::streams>},
    {"network-defaults", restore<Defaults::network>},
    {"security-defaults", restore<Defaults::security>},
    {"default-handler", restore<Defaults::exception_handler>},
    {"locale", restore<Defaults::locale>},
    {"builders", restore<Defaults::builders>},
    {"signal-handlers", restore<Defaults::signals>},
    {"", forget_defaults},

    {"bean-caches", flush_bean_caches},
    {"resource-bundles", flush_resource_bundles},
    {"jasper", release_jasper},
    {"lookup-tables", flush_lookup_tables},
    {"idle-connections", close_idle_connections},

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

    {"class-values", remove_class_values},
    {"method-handles", flush_method_handles},
    {"kept-threads", detach_kept_threads},
    {"stack-traces", flatten_stack_traces},
    {"soft-references", clear_soft_references},
    {"cleaners", end_cleaner_actions},
};

}  // namespace

std::span<const Repair> all_repairs() { return kRepairs; }

std::vector<std::string_view> repair_names() {
  std::vector<std::string_view> names;
  for (const Repair& repair : kRepairs) {
    if (!repair.name.empty()) names.push_back(repair.name);
  }
  return names;
}

}  // namespace cattery::unload
