#pragma once

namespace cattery::core {

// From now on System.exit() and Runtime.halt() throw SecurityException, whoever calls them and
// however. Throws std::runtime_error if this JDK gives no way to that.
void contain_exits();

// Runs the JVM's shutdown hooks and ends the process. No C++ destructor runs.
[[noreturn]] void exit(int code);

}  // namespace cattery::core
