#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

namespace cattery::http {

// The threads of one server, started on demand and ended when long idle. Any thread may use it.
class WorkerPool {
 public:
  using Job = std::function<void()>;

  // `workers` calls may run at once, and `queue` more may wait. `name` is the threads'.
  WorkerPool(std::string name, std::size_t workers, std::size_t queue);
  // Waits for every job.
  ~WorkerPool();

  // Runs `call` as soon as a worker is free. False if too many wait already.
  bool submit(Job call);

  // Runs `job` now, outside the bound. False if the system has no thread to give.
  bool start(Job job);

  // A job from start() has become a call like the others, and counts as one until it ends. The job
  // must then return, so that its thread can take the next call.
  void call_began();
  void call_ended();

  bool full() const { return std::cmp_greater_equal(calls_.load(), workers_); }

 private:
  struct Idler {
    std::condition_variable wake;
    Job job;
  };

  bool hand_to_thread(Job& job);
  Job counted(Job call);
  void work(Job job);
  Job next_job();

  const std::string name_;
  const std::size_t workers_;
  const std::size_t queue_limit_;

  std::mutex mutex_;
  std::atomic<int> calls_ = 0;  // Signed: a call may end before another thread has counted it.
  std::deque<Job> queue_;
  std::vector<Idler*> idlers_;  // The latest is taken first, so that the others can time out.
  std::size_t threads_ = 0;
  std::condition_variable thread_ended_;
  bool closing_ = false;
};

}  // namespace cattery::http
