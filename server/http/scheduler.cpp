#include "server/http/scheduler.h"

#include <pthread.h>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <chrono>
#include <deque>
#include <mutex>
#include <stdexcept>
#include <utility>

#include "server/http/thread_probe.h"
#include "server/log/log.h"

namespace cattery::http {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int kLargestBatch = 32;
constexpr auto kLongestHold = std::chrono::microseconds(250);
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
  std::atomic<ThreadProbe> thread;
  std::atomic<Owner> owner = 0;  // Of that call.

  std::deque<Call> calls;  // For the thread that has the loop, between its calls.
  std::mutex held_mutex;
  std::vector<std::shared_ptr<Sender>> held;
};

// One thread's time at a loop.
struct Scheduler::Turn {
  void send_held() {
    {
      const std::lock_guard lock(loop.held_mutex);
      sending.swap(loop.held);
    }
    for (const auto& sender : sending) sender->send_held();
    sending.clear();
  }

  Scheduler& scheduler;
  Loop& loop;
  std::uint64_t step = 0;  // The loop's, as this thread left it.
  bool others_follow = false;
  std::vector<std::shared_ptr<Sender>> sending{};
};

thread_local Scheduler::Turn* Scheduler::turn_ = nullptr;
thread_local std::optional<Owner> Scheduler::in_call_;

Scheduler::Scheduler(const ServerOptions& options) : pool_(options) {
  for (std::size_t i = 0; i < options.loops; ++i) {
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

void Scheduler::run(Call call) {
  const bool in_handler = turn_ && &turn_->scheduler == this && !in_call(turn_->step);
  if (!in_handler || call.pace->slow()) return call_on_worker(std::move(call));
  turn_->loop.calls.push_back(std::move(call));
}

bool Scheduler::is_amid_batch() { return turn_ && in_call(turn_->step) && turn_->others_follow; }

bool Scheduler::hold_for_batch(std::shared_ptr<Sender> sender) {
  Loop& loop = turn_->loop;
  const std::lock_guard lock(loop.held_mutex);
  if (loop.step != turn_->step) return false;
  loop.held.push_back(std::move(sender));
  return true;
}

Scheduler::ClientWait::ClientWait(Scheduler& scheduler, std::function<void()> cut_off)
    : pool_(scheduler.pool_) {
  if (turn_ && in_call(turn_->step)) turn_->scheduler.hand_on(turn_->loop, turn_->step);
  ticket_ = pool_.step_aside(in_call_, std::move(cut_off));
}

Scheduler::ClientWait::~ClientWait() { pool_.step_back(in_call_, ticket_); }

// Calls are made between Asio's handlers: one that blocked inside a handler would take along the
// operations that Asio had set aside for this thread.
void Scheduler::drive(Loop& loop) {
  Turn turn{*this, loop};
  turn_ = &turn;
  loop.thread = ThreadProbe::of_this_thread();
  turn.send_held();
  while (make_calls(turn) && !loop.io.stopped()) {
    try {
      loop.io.run_one();
      for (int handlers = 1; handlers < kLargestBatch && !loop.calls.empty(); ++handlers) {
        if (loop.io.poll_one() == 0) break;
      }
    } catch (const std::exception& error) {
      log::error("A connection was dropped: {}", error.what());
    }
  }
  turn_ = nullptr;
}

// Returns whether this thread still has the loop.
bool Scheduler::make_calls(Turn& turn) {
  std::deque<Call>& calls = turn.loop.calls;
  if (calls.empty()) return true;
  for (auto due = Clock::now() + kLongestHold; !calls.empty();) {
    Call call = std::move(calls.front());
    calls.pop_front();
    if (call.pace->slow() || !pool_.admits(call.pace->owner)) {
      call_on_worker(std::move(call));
      continue;
    }
    turn.others_follow = !calls.empty();
    if (!call_on_loop(turn, std::move(call))) return false;
    if (calls.empty() || Clock::now() < due) continue;
    turn.send_held();
    due = Clock::now() + kLongestHold;
  }
  turn.send_held();
  return true;
}

// Returns whether this thread still has the loop.
bool Scheduler::call_on_loop(Turn& turn, Call call) {
  const Owner owner = call.pace->owner;
  turn.loop.owner.store(owner, std::memory_order_relaxed);
  std::uint64_t during = turn.step = ++turn.loop.step;
  wake_monitor();

  in_call_ = owner;
  call.body();
  in_call_.reset();
  call.pace->record(turn.loop.step.load(std::memory_order_relaxed) != during);
  call = {};

  ++turn.step;
  if (turn.loop.step.compare_exchange_strong(during, turn.step)) return true;
  pool_.call_ended(owner);
  return false;
}

void Scheduler::call_on_worker(Call call) {
  const Owner owner = call.pace->owner;
  auto turn_away = [caller = call.caller] { caller->turn_away(); };
  auto body = [owner, call = std::move(call)] {
    const auto start = Clock::now();
    in_call_ = owner;
    call.body();
    in_call_.reset();
    call.pace->record(Clock::now() - start >= kSlowCall);
  };
  pool_.submit({owner, std::move(body), std::move(turn_away)});
  if (pool_.has_waiting()) wake_monitor();
}

void Scheduler::hand_on(Loop& loop, std::uint64_t during) {
  if (!loop.step.compare_exchange_strong(during, during + 1)) return;
  pool_.call_began(loop.owner.load(std::memory_order_relaxed));
  loop.orphaned = !pool_.start([this, &loop] { drive(loop); });
}

void Scheduler::wake_monitor() {
  if (monitor_asleep_ && monitor_asleep_.exchange(false)) monitor_asleep_.notify_one();
}

void Scheduler::monitor() {
  pthread_setname_np(pthread_self(), "loop-monitor");
  std::vector<std::uint64_t> seen(loops_.size());
  std::vector<std::chrono::nanoseconds> cpu_when_seen(loops_.size());
  const auto look = [&] {
    bool active = pool_.has_waiting();
    if (active) pool_.turn_away_overdue();
    for (std::size_t i = 0; i < loops_.size(); ++i) {
      Loop& loop = *loops_[i];
      const std::uint64_t step = loop.step;
      if (in_call(step)) {
        const ThreadProbe thread = loop.thread;
        const std::chrono::nanoseconds cpu = thread.cpu_time();
        if (step != seen[i]) {
          cpu_when_seen[i] = cpu;
        } else if (cpu - cpu_when_seen[i] >= kSlowCall || !thread.is_runnable()) {
          hand_on(loop, step);  // Not if it only waits for a core: another thread would wait too.
        }
      }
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
