#pragma once

#include <functional>
#include <future>

namespace cattery::core {

// Runs `work` on a new thread, named `name`. The result is ready once that thread has left the JVM,
// and with it whatever an app hung on it. Dropping the result does not wait.
std::shared_future<void> run_apart(const char* name, std::function<void()> work);

template <typename Duration>
bool done_within(const std::shared_future<void>& work, Duration limit) {
  return work.wait_for(limit) == std::future_status::ready;
}

}  // namespace cattery::core
