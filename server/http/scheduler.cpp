#include "server/http/scheduler.h"

#include <pthread.h>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <chrono>
#include <optional>
#include <stdexcept>
#include <utility>

#include "server/log/log.h"

namespace cattery::http {
namespace {

constexpr auto kSlowCall = std::chrono::milliseconds(1);
constexpr int kQuietTicksBeforeSleep = 20;

constexpr bool in_call(std::uint64_t step) { return step % 2 == 1; }

}  // namespace

struct Scheduler::Loop {
  boost::asio::io_context io{1};
  boost::asio::executor_work_guard<boost::asio::io_context::executor_type> busy{io.get_executor()};

  // Odd while the loop's thread is in a call. Whoever advances it from there decides who goes on
  // with the loop: that thread, on its return, or the one that hands the loop on.
  alignas(64) std::atomic<std::uint64_t> step = 0;
  std::atomic<bool> orphaned = false;  // It was taken from a call, and no thread could be had.
};

// One thread's time at a loop.
struct Scheduler::Turn {
  Scheduler& scheduler;
  Loop& loop;
  std::optional<Call> ready;  // What the handler that is running wants called.
  std::uint64_t step = 0;     // The loop's, as this thread left it.
};

thread_local Scheduler::Turn* Scheduler::turn_ = nullptr;

Scheduler::Scheduler(const std::string& name, std::size_t loops, std::size_t workers,
                     std::size_t queue)
    : pool_(name, workers, queue) {
  for (std::size_t i = 0; i < loops; ++i) {
    Loop& loop = *loops_.emplace_back(std::make_unique<Loop>());
    loop.orphaned = !pool_.start([this, &loop] { drive(loop); });
  }
  monitor_ = std::thread([this] { monitor(); });
}

Scheduler::~Scheduler() {
  stopping_ = true;
  monitor_asleep_ = false;
  monitor_asleep_.notify_one();
  monitor_.join();
  for (const auto& loop : loops_) loop->io.stop();
}

boost::asio::io_context& Scheduler::next_loop() { return loops_[next_loop_++ % loops_.size()]->io; }

bool Scheduler::run(Call call) {
  const bool in_handler = turn_ && &turn_->scheduler == this && !in_call(turn_->step);
  if (!in_handler || turn_->ready || call.pace->slow() || pool_.full()) {
    return call_on_worker(std::move(call));
  }
  turn_->ready = std::move(call);
  return true;
}

void Scheduler::before_wait() {
  if (turn_ && in_call(turn_->step)) turn_->scheduler.hand_on(turn_->loop, turn_->step);
}

// Calls are made between Asio's handlers: one that blocked inside a handler would take along the
// operations that Asio had set aside for this thread.
void Scheduler::drive(Loop& loop) {
  Turn turn{*this, loop, std::nullopt, 0};
  turn_ = &turn;
  for (bool ours = true; ours && !loop.io.stopped();) {
    try {
      loop.io.run_one();
    } catch (const std::exception& error) {
      log::error("A connection was dropped: {}", error.what());
    }
    if (turn.ready) ours = call_on_loop(turn, *std::exchange(turn.ready, std::nullopt));
  }
  turn_ = nullptr;
}

// Returns whether this thread still has the loop.
bool Scheduler::call_on_loop(Turn& turn, Call call) {
  std::uint64_t during = turn.step = ++turn.loop.step;
  if (monitor_asleep_ && monitor_asleep_.exchange(false)) monitor_asleep_.notify_one();

  call.body();
  call.pace->record(turn.loop.step.load(std::memory_order_relaxed) != during);
  call = {};

  ++turn.step;
  if (turn.loop.step.compare_exchange_strong(during, turn.step)) return true;
  pool_.call_ended();
  return false;
}

bool Scheduler::call_on_worker(Call call) {
  return pool_.submit([call = std::move(call)] {
    const auto start = std::chrono::steady_clock::now();
    call.body();
    call.pace->record(std::chrono::steady_clock::now() - start >= kSlowCall);
  });
}

void Scheduler::hand_on(Loop& loop, std::uint64_t during) {
  if (!loop.step.compare_exchange_strong(during, during + 1)) return;
  pool_.call_began();
  loop.orphaned = !pool_.start([this, &loop] { drive(loop); });
}

void Scheduler::monitor() {
  pthread_setname_np(pthread_self(), "loop-monitor");
  std::vector<std::uint64_t> seen(loops_.size());
  const auto look = [&] {
    bool active = false;
    for (std::size_t i = 0; i < loops_.size(); ++i) {
      Loop& loop = *loops_[i];
      const std::uint64_t step = loop.step;
      if (in_call(step) && step == seen[i]) hand_on(loop, step);
      if (loop.orphaned) loop.orphaned = !pool_.start([this, &loop] { drive(loop); });
      active = active || in_call(step) || step != seen[i] || loop.orphaned;
      seen[i] = step;
    }
    return active;
  };

  for (int quiet = 0; !stopping_; std::this_thread::sleep_for(kSlowCall)) {
    quiet = look() ? 0 : quiet + 1;
    if (quiet < kQuietTicksBeforeSleep) continue;
    // A call that begins after the flag is up lowers it; one that began before is seen by look().
    monitor_asleep_ = true;
    if (!look() && !stopping_) monitor_asleep_.wait(true);
    monitor_asleep_ = false;
    look();
    quiet = 0;
  }
}

}  // namespace cattery::http
