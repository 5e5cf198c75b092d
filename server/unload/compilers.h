#pragma once

#include <chrono>

namespace cattery::unload {

// Returns at a moment when the JIT compiles nothing, or after `limit`.
//
// A compilation holds the loader of every class that it looks at, and the JDK's own methods
// remember a retired app's classes in their profiles. While the next generation warms up, a
// collection at a random moment would therefore pause the apps for nothing.
void await_idle_compilers(std::chrono::milliseconds limit);

}  // namespace cattery::unload
