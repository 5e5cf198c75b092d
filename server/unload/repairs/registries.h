#pragma once

#include "server/unload/remains.h"

// The repairs that concern the JDK's process-wide lists and caches. docs/repairs.md says what each
// does.
namespace cattery::unload::repairs {

void remove_shutdown_hooks(Remains& remains);
void detach_shutdown_hooks(Remains& remains);
void detach_kept_threads(Remains& remains);
void deregister_jdbc_drivers(Remains& remains);
void remove_log_handlers(Remains& remains);

void remove_jmx_listeners(Remains& remains);
void stop_jmx_connectors(Remains& remains);
void unregister_mbeans(Remains& remains);
void release_mbean_servers(Remains& remains);
void unexport_rmi_objects(Remains& remains);

void remove_security_providers(Remains& remains);
void reset_secure_randoms(Remains& remains);
void deregister_image_plugins(Remains& remains);
void detach_awt_contexts(Remains& remains);
void remove_zone_providers(Remains& remains);
void remove_preference_listeners(Remains& remains);
void remove_jfr_hooks(Remains& remains);
void remove_system_properties(Remains& remains);

void flush_bean_caches(Remains& remains);
void flush_resource_bundles(Remains& remains);
void flush_lookup_tables(Remains& remains);
void close_idle_connections(Remains& remains);

// These search every class or the whole heap, so they wait until the loader has survived.
void remove_class_values(Remains& remains);
void flush_method_handles(Remains& remains);
void flatten_stack_traces(Remains& remains);
void clear_soft_references(Remains& remains);
void end_cleaner_actions(Remains& remains);

}  // namespace cattery::unload::repairs
