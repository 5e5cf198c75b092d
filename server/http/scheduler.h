#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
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
// A busy loop works in batches: it reads several requests, makes their calls, and then sends their
// responses. Each of the three has more code than the processor's caches hold beside the others.
// Any thread may use it.
class Scheduler {
 public:
  // `options` must outlast it.
  explicit Scheduler(const ServerOptions& options);
  // Waits for the calls that are running.
  ~Scheduler();

  // Each loop in its turn.
  boost::asio::io_context& next_loop();

  class Caller {
   public:
    // Too many calls are waiting, or this one has for too long. It is dropped.
    virtual void turn_away() = 0;

   protected:
    ~Caller() = default;
  };

  class Sender {
   public:
    // Called without any lock.
    virtual void send_held() = 0;

   protected:
    ~Sender() = default;
  };

  struct Call {
    Pace* pace;
    std::function<void()> body;
    std::shared_ptr<Caller> caller;  // Kept until `pace` has been told how the call went.
  };

  // As Exchange::run().
  void run(Call call);

  // Whether the calling thread is in a call that others of its batch follow.
  static bool is_amid_batch();
  // Has `sender` called at the end of that batch, or when the call turns out to be slow. False if
  // that has happened already.
  static bool hold_for_batch(std::shared_ptr<Sender> sender);

  // For as long as the calling thread waits for a client. If it has a loop, another thread takes
  // that now; if it is in a call, that does not count as a worker's. `cut_off` ends the wait from
  // another thread, without taking a lock.
  class ClientWait {
   public:
    ClientWait(Scheduler& scheduler, std::function<void()> cut_off);
    ClientWait(const ClientWait&) = delete;
    ~ClientWait();

   private:
    WorkerPool& pool_;
    WorkerPool::Ticket ticket_ = 0;
  };

 private:
  struct Loop;
  struct Turn;

  void drive(Loop& loop);
  bool make_calls(Turn& turn);
  bool call_on_loop(Turn& turn, Call call);
  void call_on_worker(Call call);
  void hand_on(Loop& loop, std::uint64_t during);
  void wake_monitor();
  void monitor();

  static thread_local Turn* turn_;
  static thread_local std::optional<Owner> in_call_;

  std::vector<std::unique_ptr<Loop>> loops_;
  std::atomic<std::size_t> next_loop_ = 0;
  std::atomic<bool> stopping_ = false;
  std::atomic<bool> monitor_asleep_ = false;
  WorkerPool pool_;
  std::thread monitor_;
};

}  // namespace cattery::http
