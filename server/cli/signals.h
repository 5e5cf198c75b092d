#pragma once

namespace cattery::cli {

// Takes over SIGTERM, SIGINT and SIGHUP. The JVM claims them as it boots, so call this afterwards.
void catch_stop_signals();

// Waits for one of them. Further ones change nothing, but for a second Ctrl-C, which ends the
// process at once.
void await_stop_signal();

}  // namespace cattery::cli
