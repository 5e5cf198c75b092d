#include "server/http/worker_pool.h"

#include <pthread.h>

#include <chrono>
#include <system_error>
#include <thread>

#include "server/log/log.h"

namespace cattery::http {
namespace {

constexpr auto kLongestIdle = std::chrono::seconds(60);

}  // namespace

WorkerPool::WorkerPool(const ServerOptions& options)
    : options_(options), calls_(options.workers, options.queue) {}

WorkerPool::~WorkerPool() {
  std::unique_lock lock(mutex_);
  closing_ = true;
  for (Idler* idler : idlers_) idler->wake.notify_one();
  thread_ended_.wait(lock, [this] { return threads_ == 0; });
}

void WorkerPool::submit(CallQueue::Call call) {
  Job job;  // If it is dropped, then outside the lock.
  {
    const std::lock_guard lock(mutex_);
    if (calls_.admits(call.owner)) {
      job = counted(call);
      if (hand_to_thread(job)) return;
      calls_.count(call.owner, -1);
    } else {
      call.due = CallQueue::Clock::now() + options_.queue_timeout;
      if (calls_.push(call)) return;
    }
  }
  call.turn_away();
}

bool WorkerPool::admits(Owner owner) {
  if (!calls_.full()) return true;
  const std::lock_guard lock(mutex_);
  return calls_.admits(owner);
}

void WorkerPool::turn_away_overdue() {
  std::unique_lock lock(mutex_);
  const std::vector<CallQueue::Call> overdue = calls_.pop_overdue(CallQueue::Clock::now());
  lock.unlock();
  for (const CallQueue::Call& call : overdue) call.turn_away();
}

bool WorkerPool::start(Job job) {
  const std::lock_guard lock(mutex_);
  return hand_to_thread(job);
}

void WorkerPool::call_began(Owner owner) {
  const std::lock_guard lock(mutex_);
  calls_.count(owner, 1);
}

void WorkerPool::call_ended(Owner owner) {
  const std::lock_guard lock(mutex_);
  calls_.count(owner, -1);
}

WorkerPool::Ticket WorkerPool::step_aside(std::optional<Owner> owner, Job cut_off) {
  const std::lock_guard lock(mutex_);
  aside_.emplace(++last_ticket_, std::move(cut_off));
  if (aside_.size() > options_.max_slow_clients) aside_.extract(aside_.begin()).mapped()();
  if (owner) calls_.count(*owner, -1);
  if (owner && !calls_.empty()) {
    Job look_for_a_call = [] {};
    hand_to_thread(look_for_a_call);
  }
  return last_ticket_;
}

void WorkerPool::step_back(std::optional<Owner> owner, Ticket ticket) {
  const std::lock_guard lock(mutex_);
  aside_.erase(ticket);
  if (owner) calls_.count(*owner, 1);
}

WorkerPool::Job WorkerPool::counted(CallQueue::Call& call) {
  calls_.count(call.owner, 1);
  return [this, owner = call.owner, body = std::move(call.body)] {
    body();
    call_ended(owner);
  };
}

bool WorkerPool::hand_to_thread(Job& job) {
  if (!idlers_.empty()) {
    idlers_.back()->job = std::move(job);
    idlers_.back()->wake.notify_one();
    idlers_.pop_back();
    return true;
  }
  try {
    std::thread(&WorkerPool::work, this, job).detach();
  } catch (const std::system_error& error) {
    log::error("A worker thread could not be started: {}", error.what());
    return false;
  }
  ++threads_;
  return true;
}

void WorkerPool::work(Job job) {
  pthread_setname_np(pthread_self(), options_.name.c_str());
  while (job) {
    job();
    job = nullptr;  // What it holds is let go before the wait, and outside the lock.
    job = next_job();
  }
}

// An empty job ends the thread.
WorkerPool::Job WorkerPool::next_job() {
  std::unique_lock lock(mutex_);
  if (std::optional<CallQueue::Call> call = calls_.pop()) return counted(*call);
  Idler idler;
  idlers_.push_back(&idler);
  if (!idler.wake.wait_for(lock, kLongestIdle, [&] { return idler.job || closing_; }) ||
      !idler.job) {
    std::erase(idlers_, &idler);
    --threads_;
    thread_ended_.notify_all();
  }
  return std::move(idler.job);
}

}  // namespace cattery::http
