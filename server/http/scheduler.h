#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "server/http/pace.h"
#include "server/http/worker_pool.h"

namespace boost::asio {
class io_context;
}

namespace cattery::http {

// Event loops whose threads make the calls into apps themselves, which saves two thread switches
// for each request. When a call takes long, its thread keeps the call and another takes the loop.
// Any thread may use it.
class Scheduler {
 public:
  Scheduler(const std::string& name, std::size_t loops, std::size_t workers, std::size_t queue);
  // Waits for the calls that are running.
  ~Scheduler();

  // Each loop in its turn.
  boost::asio::io_context& next_loop();

  struct Call {
    Pace* pace;
    std::function<void()> body;
    std::shared_ptr<void> owner;  // Kept until `pace` has been told how the call went.
  };

  // As Exchange::run(). False if too many calls are waiting.
  bool run(Call call);

  // The calling thread is about to wait. If it has a loop, another thread takes that now.
  static void before_wait();

 private:
  struct Loop;
  struct Turn;

  void drive(Loop& loop);
  bool call_on_loop(Turn& turn, Call call);
  bool call_on_worker(Call call);
  void hand_on(Loop& loop, std::uint64_t during);
  void monitor();

  static thread_local Turn* turn_;

  std::vector<std::unique_ptr<Loop>> loops_;
  std::atomic<std::size_t> next_loop_ = 0;
  std::atomic<bool> stopping_ = false;
  std::atomic<bool> monitor_asleep_ = false;
  WorkerPool pool_;
  std::thread monitor_;
};

}  // namespace cattery::http
