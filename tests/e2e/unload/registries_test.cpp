#include "tests/e2e/unload/leak.h"

namespace cattery::test {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr int kOnNoJdk = 999;

INSTANTIATE_TEST_SUITE_P(
    Registries, EachLeak,
    testing::ValuesIn<std::vector<Leak>>({
        {"Registries$ShutdownHook", "shutdown-hooks", "Registries$ShutdownHook"},
        {"Registries$SharedHook", "shared-hooks", "Keeper"},
        {"Registries$JdbcDriver", "jdbc-drivers", "Proxy"},
        {"Registries$LogHandler", "log-handlers", "off the shared logger \"global\""},
        {"Registries$LogSettings", "log-handlers", "the formatter"},
        {"Registries$ImagePlugin", "image-plugins", "Transcoders"},
        {"Registries$ZoneProvider", "zone-providers", "Registries$Zones"},
        {"Registries$PreferenceListener", "preference-listeners", "/shop/cart"},
        {"Registries$RecorderHooks", "jfr-hooks", "periodic hook"},
        {"Registries$PropertyValue", "system-properties", "left.behind"},
        {"Registries$PropertiesObject", "system-properties", "PropertiesObject"},
        {"Registries$CleanerAction", "cleaners", "Ran the Cleaner action"},
        {"Providers$Added", "security-providers", "provider Toy"},
    }),
    leak_name);

INSTANTIATE_TEST_SUITE_P(
    Remoting, EachLeak,
    testing::ValuesIn<std::vector<Leak>>({
        {"Remoting$MBeans", "mbeans", "shop:name=elsewhere"},
        {"Remoting$Listeners", "jmx-listeners", "MBeanServerDelegate"},
        {"Remoting$OwnServer", "mbean-servers", "Remoting$Builder"},
        {"Remoting$Connector", "jmx-connectors", "Stopped the JMX connector server"},
        {"Remoting$SharedConnector", "jmx-connectors", "It goes on"},
        {"Remoting$Exported", "rmi-objects", "Remoting$Exported"},
        {"Remoting$OwnRegistry", "rmi-objects", "Unexported the RMI object sun.rmi.registry"},
        {"Remoting$SharedRegistry", "rmi-objects", "It stays exported"},
    }),
    leak_name);

INSTANTIATE_TEST_SUITE_P(Caches, EachLeak,
                         testing::ValuesIn<std::vector<Leak>>({
                             {"Caches$Bean", "bean-caches", "java.beans"},
                             {"Caches$Editor", "bean-caches", "", kOnNoJdk},
                             {"Caches$Bundle", "resource-bundles", "Caches$Bundle"},
                             {"Caches$Soft", "soft-references", "Caches$Soft"},
                             {"Caches$ValueOnJdkClass", "class-values", "java.lang.String"},
                             {"Caches$KeptThread", "kept-threads", "Keeper"},
                             {"Caches$KeptException", "stack-traces", "IllegalStateException"},
                             {"Caches$RecordEquals", "method-handles", "Caches$Bean", 17, 17},
                             {"Caches$DateField", "lookup-tables", "date fields"},
                             {"Caches$Login", "lookup-tables", "login modules"},
                             {"Caches$SignatureParser", "lookup-tables", "Caches$Parser"},
                             {"Defaults$CachedHandler", "lookup-tables", "Defaults$Protocol"},
                             {"Caches$IdleConnection", "idle-connections", "127.0.0.1"},
                         }),
                         leak_name);

// What the JDK sets up once pins only the first app to need it, so each half has its own server.
class FirstUser : public LeakScene, public testing::WithParamInterface<Leak> {};

TEST_P(FirstUser, GoesWithItsRepair) {
  const Leak& leak = GetParam();
  start();
  const boost::json::value retired = plant_and_retire("first", leak.fixture);
  EXPECT_EQ(loader_of("first"), "collected");
  EXPECT_THAT(reports_of(retired, leak.repair),
              HasSubstr(java_version() <= leak.last_leaking_jdk ? leak.reported : ""));
  step("judge", "prepare", leak.fixture);
  step("judge", "verify");
}

TEST_P(FirstUser, StaysWithout) {
  const Leak& leak = GetParam();
  start("deploy: {skip_repairs: [" + leak.repair + "]}");
  plant_and_retire("first", leak.fixture);
  EXPECT_EQ(loader_of("first"), java_version() <= leak.last_leaking_jdk ? "alive" : "collected");
}

INSTANTIATE_TEST_SUITE_P(Registries, FirstUser,
                         testing::ValuesIn<std::vector<Leak>>({
                             {"Registries$FirstImageUser", "awt-contexts", "AppContext"},
                             {"Registries$FirstImageUser", "image-plugins", "security context", 17,
                              23},
                             {"Providers$FirstInLine", "secure-randoms", "UUID"},
                         }),
                         leak_name);

using ShutdownHooks = LeakScene;

TEST_F(ShutdownHooks, RunWhenTheServerStopsButNotWhenTheAppDoes) {
  start();
  plant_and_retire("gone", "Registries$ShutdownHook");
  EXPECT_EQ(server.stop(), 0);
  EXPECT_THAT(server.log(), Not(HasSubstr("The hook ran.")));

  server.start();
  step("judge", "plant", "Registries$ShutdownHook");
  EXPECT_EQ(server.stop(), 0);
  EXPECT_THAT(server.log(), HasSubstr("The hook ran."));
}

}  // namespace
}  // namespace cattery::test
