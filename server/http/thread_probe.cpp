#include "server/http/thread_probe.h"

#include <fmt/core.h>
#include <pthread.h>
#include <unistd.h>

#include <fstream>
#include <string>

namespace cattery::http {

ThreadProbe ThreadProbe::of_this_thread() {
  ThreadProbe probe;
  probe.id_ = ::gettid();
  ::pthread_getcpuclockid(::pthread_self(), &probe.clock_);
  return probe;
}

std::chrono::nanoseconds ThreadProbe::cpu_time() const {
  timespec time{};
  ::clock_gettime(clock_, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

bool ThreadProbe::is_runnable() const {
  std::string line;
  std::getline(std::ifstream(fmt::format("/proc/self/task/{}/stat", id_)), line);
  const std::size_t name_end = line.rfind(')');
  return name_end != std::string::npos && line.compare(name_end, 3, ") R") == 0;
}

}  // namespace cattery::http
