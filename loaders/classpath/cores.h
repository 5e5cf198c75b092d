#pragma once

#include <sched.h>

namespace cattery::classpath {

// How many threads are worth starting. Unlike the machine's count, this heeds taskset and a
// container's cpuset.
inline unsigned usable_cores() {
  cpu_set_t cores;
  return ::sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

}  // namespace cattery::classpath
