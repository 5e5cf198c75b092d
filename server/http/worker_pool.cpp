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

WorkerPool::WorkerPool(std::string name, std::size_t workers, std::size_t queue)
    : name_(std::move(name)), workers_(workers), queue_limit_(queue) {}

WorkerPool::~WorkerPool() {
  std::unique_lock lock(mutex_);
  closing_ = true;
  for (Idler* idler : idlers_) idler->wake.notify_one();
  thread_ended_.wait(lock, [this] { return threads_ == 0; });
}

bool WorkerPool::submit(Job call) {
  Job job = counted(std::move(call));
  const std::lock_guard lock(mutex_);
  if (full() || !queue_.empty()) {
    if (queue_.size() >= queue_limit_) return false;
    queue_.push_back(std::move(job));
    return true;
  }
  ++calls_;
  if (hand_to_thread(job)) return true;
  --calls_;
  return false;
}

bool WorkerPool::start(Job job) {
  const std::lock_guard lock(mutex_);
  return hand_to_thread(job);
}

void WorkerPool::call_began() { ++calls_; }

void WorkerPool::call_ended() { --calls_; }

WorkerPool::Job WorkerPool::counted(Job call) {
  return [this, call = std::move(call)] {
    call();
    call_ended();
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
  pthread_setname_np(pthread_self(), name_.c_str());
  while (job) {
    job();
    job = nullptr;  // What it holds is let go before the wait, and outside the lock.
    job = next_job();
  }
}

// An empty job ends the thread.
WorkerPool::Job WorkerPool::next_job() {
  std::unique_lock lock(mutex_);
  if (!queue_.empty() && !full()) {
    Job job = std::move(queue_.front());
    queue_.pop_front();
    ++calls_;
    return job;
  }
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
