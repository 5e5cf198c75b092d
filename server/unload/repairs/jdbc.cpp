#include "server/unload/repairs/jdk_state.h"
#include "server/unload/repairs/registries.h"

namespace cattery::unload::repairs {

// DriverManager's own methods show a caller only the drivers that the caller's loader can see, and
// initialise classes in finding that out. So this goes to its list.
void deregister_jdbc_drivers(Remains& remains) {
  const Object registry = static_in_use("java.sql.DriverManager", "registeredDrivers");
  for (const Object& info : registry.elements()) {
    const Object driver = info.field("driver");
    if (!remains.owns(driver)) continue;
    remove_element(registry, info);
    call_into_app(remains, [&] { info.field("da").call("deregister", "()V"); });
    remains.report("Deregistered the JDBC driver {}.", driver.type_name());
  }
}

}  // namespace cattery::unload::repairs
