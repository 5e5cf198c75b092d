#include "tests/e2e/unload/leak.h"

namespace cattery::test {
namespace {

INSTANTIATE_TEST_SUITE_P(
    OwnThreads, EachLeak,
    testing::ValuesIn<std::vector<Leak>>({
        {"OwnThreads$Sleeping", "threads", "\"left-sleeping\""},
        {"OwnThreads$Virtual", "threads", "Interrupted the thread", 21},
        {"OwnThreads$IgnoringInterrupts", "stubborn-threads", "\"left-running\" by force"},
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
        {"OwnThreads$Receiving", "threads", "\"left-running\""},
        {"OwnThreads$Group", "thread-groups", "\"left-group\"", 17, 18},
    }),
    leak_name);

INSTANTIATE_TEST_SUITE_P(
    ForeignThreads, EachLeak,
    testing::ValuesIn<std::vector<Leak>>({
        {"ForeignThreads$FirstUse", "context-loaders", "\"library-timer\""},
        {"ForeignThreads$FirstUse", "security-contexts", "\"library-timer\"", 17, 23},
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

}  // namespace
}  // namespace cattery::test
