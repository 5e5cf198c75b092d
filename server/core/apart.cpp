#include "server/core/apart.h"

#include <pthread.h>

#include <thread>
#include <utility>

namespace cattery::core {

std::shared_future<void> run_apart(const char* name, std::function<void()> work) {
  std::promise<void> done;
  std::shared_future<void> result = done.get_future();
  std::thread([name, work = std::move(work), done = std::move(done)]() mutable {
    pthread_setname_np(pthread_self(), name);
    try {
      std::exchange(work, nullptr)();
      done.set_value_at_thread_exit();
    } catch (...) {
      done.set_exception_at_thread_exit(std::current_exception());
    }
  }).detach();
  return result;
}

}  // namespace cattery::core
