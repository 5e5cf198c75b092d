#pragma once

#include <chrono>
#include <vector>

#include "server/unload/remains.h"
#include "server/unload/thread.h"

// Ways to get a thread out of a retired app's code.
namespace cattery::unload {

// Waits a little, and returns the threads that `still_there` says are left.
std::vector<Thread> left_after(std::chrono::milliseconds patience, std::vector<Thread> threads,
                               const std::function<bool(const Thread&)>& still_there);

// Closes what the thread is waiting on inside the JDK, since such waits ignore interrupts. Returns
// the class of that, or "" if there is no such thing.
std::string close_what_blocks(const Thread& thread, Remains& remains);

// Throws an Error in the thread if it is running the app's code, and not in the middle of a call
// that this has made to somebody else's.
void throw_out(const Thread& thread, Remains& remains);

}  // namespace cattery::unload
