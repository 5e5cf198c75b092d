#pragma once

#include <sys/types.h>

#include <chrono>
#include <ctime>

namespace cattery::http {

// What the kernel knows of one thread. Any thread may ask, even after that one has ended.
class ThreadProbe {
 public:
  static ThreadProbe of_this_thread();

  std::chrono::nanoseconds cpu_time() const;
  // Whether it has a core or waits for one. False if that cannot be told.
  bool is_runnable() const;

 private:
  pid_t id_ = 0;
  clockid_t clock_ = CLOCK_MONOTONIC;
};

}  // namespace cattery::http
