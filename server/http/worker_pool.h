#pragma once

#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "server/http/call_queue.h"
#include "server/http/options.h"

namespace cattery::http {

// The threads of one server, started on demand and ended when long idle. Any thread may use it.
class WorkerPool {
 public:
  using Job = std::function<void()>;

  explicit WorkerPool(const ServerOptions& options);
  // Waits for every job.
  ~WorkerPool();

  // Runs `call` as soon as a worker is free for it, or else turns it away.
  void submit(CallQueue::Call call);
  // Whether it would run at once.
  bool admits(Owner owner);

  bool has_waiting() const { return !calls_.empty(); }
  void turn_away_overdue();

  // Runs `job` now, outside the bound. False if the system has no thread to give.
  bool start(Job job);

  // A job from start() has become a call like the others, and counts as one until it ends. The job
  // must then return, so that its thread can take the next call.
  void call_began(Owner owner);
  void call_ended(Owner owner);

  // While a call waits for its client, it leaves its place to another. If too many do, the one that
  // has waited longest gets its `cut_off` called, which must take no lock. A thread that is in no
  // call has no owner.
  using Ticket = std::uint64_t;
  Ticket step_aside(std::optional<Owner> owner, Job cut_off);
  void step_back(std::optional<Owner> owner, Ticket ticket);

 private:
  struct Idler {
    std::condition_variable wake;
    Job job;
  };

  bool hand_to_thread(Job& job);
  Job counted(CallQueue::Call& call);
  void work(Job job);
  Job next_job();

  const ServerOptions& options_;

  std::mutex mutex_;
  CallQueue calls_;
  std::map<Ticket, Job> aside_;
  Ticket last_ticket_ = 0;
  std::vector<Idler*> idlers_;  // The latest is taken first, so that the others can time out.
  std::size_t threads_ = 0;
  std::condition_variable thread_ended_;
  bool closing_ = false;
};

}  // namespace cattery::http
