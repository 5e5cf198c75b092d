#include "tests/e2e/unload/leak.h"

namespace cattery::test {
namespace {

INSTANTIATE_TEST_SUITE_P(
    OwnThreads, EachLeak,
    testing::ValuesIn<std::vector<Leak>>({
        {"OwnThreads$Sleeping", "threads", "\"left-sleeping\""},
        {"OwnThreads$Virtual", "threads", "Interrupted the thread", 21},
        {"OwnThreads$IgnoringInterrupts", "stubborn-threads", "\"left-running\" by force"},
        {"OwnThreads$Printing", "stubborn-threads", "\"left-running\" by force"},
        {"OwnThreads$Spinning", "stubborn-threads", "\"left-running\" by force"},
        {"OwnThreads$Accepting", "blocked-threads", "NioSocketImpl"},
        {"OwnThreads$Reading", "blocked-threads", "NioSocketImpl"},
        {"OwnThreads$ChannelGroup", "blocked-threads", "EPollPort"},
        {"OwnThreads$RepeatingTimer", "timers", "\"left-timer\""},
        {"OwnThreads$IdleExecutor", "executors", "ThreadPoolExecutor"},
        {"OwnThreads$ScheduledExecutor", "executors", "ScheduledThreadPoolExecutor"},
        {"OwnThreads$WrappedWorkers", "executors", "\"left-wrapped\""},
        {"OwnThreads$BusyForkJoinPool", "fork-join-pools", "ForkJoinPool"},
        {"OwnThreads$Listening", "http-servers", "HttpServer on port"},
        {"OwnThreads$Client", "http-clients", "SelectorManager"},
        {.fixture = "OwnThreads$ClosedClient",
         .repair = "cleaners",
         .reported = "HttpClient",
         .first_leaking_jdk = 25,
         .is_backported = true},
        {"OwnThreads$Watching", "watch-services", "WatchService", 17, 17},
        {"OwnThreads$DelayingForkJoinPool", "fork-join-pools", "ForkJoinPool", 25},
        {"OwnThreads$VirtualIgnoringInterrupts", "stubborn-threads", "by force", 21},
        {"OwnThreads$Receiving", "threads", "\"left-running\""},
        {"OwnThreads$Group", "thread-groups", "\"left-group\"", 17, 18},
    }),
    leak_name);

INSTANTIATE_TEST_SUITE_P(
    ForeignThreads, EachLeak,
    testing::ValuesIn<std::vector<Leak>>({
        {"ForeignThreads$FirstUse", "context-loaders", "\"library-timer\""},
        {"ForeignThreads$FirstUse", "security-contexts", "\"library-timer\"", 17, 23},
        {"ForeignThreads$NeighboursPool", "context-loaders", "-thread-1"},
        {"ForeignThreads$OnRequestThread", "thread-locals", "OnRequestThread"},
        {"ForeignThreads$InsideAMap", "thread-locals", "inside a java.util.HashMap"},
        {"ForeignThreads$InsideASharedObject", "thread-locals", "Library$Box"},
        {"ForeignThreads$OnLibraryThread", "thread-locals", "OnLibraryThread"},
        {"ForeignThreads$Inherited", "thread-locals", "Inherited"},
        {"ForeignThreads$Handler", "thread-handlers", "\"library-thread\""},
        {"ForeignThreads$TaskOnSharedTimer", "shared-tasks", "OwnThreads$Tick"},
        {"ForeignThreads$TaskOnSharedPool", "shared-tasks", "TaskOnSharedPool"},
        {"ForeignThreads$DelayedTask", "shared-tasks", "DelayedTask"},
        {"ForeignThreads$ContextOnSharedServer", "shared-tasks", "HTTP-Dispatcher"},
        {"ForeignThreads$StuckInCommonPool", "stuck-calls", "StuckInCommonPool"},
    }),
    leak_name);

using Threads = LeakScene;

TEST_F(Threads, WithoutHeapWalksADoubtfulPoolIsDetachedAndLeftRunning) {
  start("unload: {walk_heap: false}");
  const boost::json::value retired = plant_and_retire("app", "OwnThreads$IdleExecutor");
  EXPECT_EQ(loader_of("app"), "collected");
  EXPECT_EQ(reports_of(retired, "executors"), "");
  EXPECT_THAT(reports_of(retired, "context-loaders"), testing::HasSubstr("It goes on."));
}

TEST_F(Threads, ARunningAppsThreadsAreLeftAlone) {
  start();
  server.deploy("running", war());
  for (const char* leak : {"Sleeping", "RepeatingTimer", "IdleExecutor", "Listening", "Client"}) {
    step("running", "plant", std::string("OwnThreads$") + leak);
  }
  step("running", "plant", "ForeignThreads$OnRequestThread");
  const boost::json::value retired = plant_and_retire("app", "OwnThreads$ScheduledExecutor");
  EXPECT_EQ(retired.at("state"), "unloaded");
  EXPECT_EQ(retired.at("repairs").as_array().size(), 1U) << retired;
}

TEST_F(Threads, AMisspeltRepairStopsTheStart) {
  server.configure("deploy: {skip_repairs: [thread-local]}");
  EXPECT_THAT(run_cattery({"run", "--home", server.home()}).err,
              testing::HasSubstr("Did you mean \"thread-locals\""));
}

}  // namespace
}  // namespace cattery::test
