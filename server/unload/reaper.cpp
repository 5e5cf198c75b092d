#include "server/unload/reaper.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <thread>

#include "server/core/apart.h"
#include "server/core/loader_handle.h"
#include "server/log/log.h"
#include "server/unload/compilers.h"
#include "server/unload/explain.h"
#include "server/unload/native_memory.h"
#include "server/unload/remains.h"
#include "server/unload/repairs.h"

namespace cattery::unload {
namespace {

using namespace std::chrono_literals;

constexpr auto kLongestStop = 30s;
constexpr auto kLongestPass = 60s;  // A repair may call a method that the app has overridden.
constexpr std::size_t kUnloadedToList = 1000;
constexpr std::size_t kMostMends = 200;

// Before each further collection: time for finalizers to run, and for threads and compilations to
// end.
constexpr std::array kWaits{0ms, 50ms, 250ms, 500ms};
// For a loader that seems to be held by the JVM alone: one large method can take seconds to
// compile.
constexpr std::array kWaitsInDoubt{500ms, 1500ms, 3000ms};
// How long a busy JIT may put off a collection: in the background, where nobody waits for it, and
// for each millisecond of the waits above.
constexpr auto kPatienceWithJit = 60s;
constexpr int kPatiencePerWait = 8;
constexpr auto kBetweenLooks = 5s;

constexpr const char* kNotWalked = "No path was looked for, since unload.walk_heap is false.";
constexpr const char* kNothingLeads =
    "No reference leads to it, so the JVM itself holds it: for an object that waits for its "
    "finalizer, for a method that is being compiled, or for a debugger or an agent.";

}  // namespace

struct Reaper::Entry {
  Retired shown;
  std::vector<std::string> skipped_repairs;
  bool was_overlapped = false;
  bool stopping = false;
  core::Weak<> loader;
  std::int64_t loader_id = 0;

  Loader hold_loader() const {
    JNIEnv* env = core::attach();
    return std::make_shared<core::LoaderHandle>(core::Global<>(env, loader.lock(env).get()));
  }
  bool is_stopped() const { return shown.state == State::stopped; }
  bool is_outstanding() const { return is_stopped() || shown.state == State::leaked; }
  bool is_unloaded() const { return shown.state == State::unloaded; }
  void count_in(std::map<std::string, Tally>& tallies) const {
    ++tallies[shown.app].at(static_cast<std::size_t>(shown.state));
  }
};

Reaper::Reaper(const config::Unload& settings, std::filesystem::path dump_folder)
    : settings_(settings), dump_folder_(std::move(dump_folder)) {
  std::filesystem::remove_all(dump_folder_);
  core::run_apart("reaper", [this] { run(); });
}

Reaper::~Reaper() = default;

Reaper::Ticket Reaper::begin_draining(Retired generation, const config::Deploy& settings,
                                      bool was_overlapped) {
  auto ticket = std::make_shared<Entry>();
  ticket->shown = std::move(generation);
  ticket->skipped_repairs = settings.skip_repairs;
  ticket->was_overlapped = was_overlapped;

  const std::lock_guard lock(mutex_);
  if (std::cmp_greater(std::ranges::count_if(entries_, &Entry::is_unloaded), kUnloadedToList)) {
    const auto oldest = std::ranges::find_if(entries_, &Entry::is_unloaded);
    (*oldest)->count_in(forgotten_);
    entries_.erase(oldest);
  }
  return entries_.emplace_back(std::move(ticket));
}

void Reaper::begin_stopping(const Ticket& ticket) {
  const std::lock_guard lock(mutex_);
  ticket->stopping = true;
}

void Reaper::repair(const Ticket& ticket, const Loader& loader) {
  run_repairs(ticket, loader, false);
}

void Reaper::watch(const Ticket& ticket, Loader loader) {
  jobject held = loader ? loader->loader.get() : nullptr;
  core::Weak<> weak(core::attach(), held);
  const std::int64_t id = Object::share(held).number("id");
  loader.reset();
  const std::lock_guard lock(mutex_);
  ticket->loader = std::move(weak);
  ticket->loader_id = id;
  ticket->stopping = false;
  ticket->shown.state = State::stopped;
  changed_.notify_all();
}

std::vector<Retired> Reaper::list() {
  note_collected();
  const std::lock_guard lock(mutex_);
  std::vector<Retired> shown;
  for (const Ticket& ticket : entries_) shown.push_back(ticket->shown);
  return shown;
}

std::map<std::string, Reaper::Tally> Reaper::tallies() {
  note_collected();
  const std::lock_guard lock(mutex_);
  std::map<std::string, Tally> all = forgotten_;
  for (const Ticket& ticket : entries_) ticket->count_in(all);
  return all;
}

std::vector<Retired> Reaper::collect() {
  {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, kLongestStop,
                      [this] { return std::ranges::none_of(entries_, &Entry::stopping); });
  }
  settle(true);
  return list();
}

void Reaper::run() {
  while (true) {
    try {
      if (await_work()) {
        std::this_thread::sleep_for(*settings_.collect_after);
        await_idle_compilers(kPatienceWithJit);
        settle(false);
      } else {
        note_collected();
      }
    } catch (const std::exception& error) {
      log::error("Retired generations could not be collected: {}", error.what());
      std::this_thread::sleep_for(1min);
    }
  }
}

// True when a collection is to be forced; false when it is time to see what the JVM's own
// collections have freed.
bool Reaper::await_work() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return std::ranges::any_of(entries_, &Entry::is_outstanding); });
  return changed_.wait_for(lock, kBetweenLooks, [this] {
    return settings_.collect_after && !closed_ && std::ranges::any_of(entries_, &Entry::is_stopped);
  });
}

void Reaper::settle(bool leaks_too) {
  const std::lock_guard one_at_a_time(settling_);
  std::vector<Ticket> due;
  {
    const std::lock_guard lock(mutex_);
    std::ranges::copy_if(entries_, std::back_inserter(due),
                         leaks_too ? &Entry::is_outstanding : &Entry::is_stopped);
  }
  judge(outlast(std::move(due), kWaits));
  return_free_memory();
}

// Those of `tickets` that survive a forced collection after each of `waits`.
std::vector<Reaper::Ticket> Reaper::outlast(std::vector<Ticket> tickets,
                                            std::span<const std::chrono::milliseconds> waits) {
  tickets = survivors_of(std::move(tickets));
  for (const auto wait : waits) {
    if (tickets.empty()) break;
    if (wait > 0ms) {
      for (const Ticket& ticket : tickets) run_repairs(ticket, ticket->hold_loader(), true);
    }
    std::this_thread::sleep_for(wait);
    await_idle_compilers(wait * kPatiencePerWait);
    if (closed_) return {};
    force_collection(tickets.size());
    tickets = survivors_of(std::move(tickets));
  }
  return tickets;
}

void Reaper::judge(const std::vector<Ticket>& survivors) {
  if (survivors.empty()) return;
  std::map<std::int64_t, heapdump::Path> paths;
  std::string failure = settings_.walk_heap ? "" : kNotWalked;
  try {
    std::set<std::int64_t> ids;
    for (const Ticket& ticket : survivors) ids.insert(ticket->loader_id);
    if (settings_.walk_heap) paths = explain(ids, dump_folder_);
  } catch (const std::exception& error) {
    failure = fmt::format("The heap dump failed. {}. `cattery leaks` tries again.", error.what());
  }

  std::vector<Ticket> doubtful;
  for (const Ticket& ticket : survivors_of(survivors)) {
    const heapdump::Path& path = paths[ticket->loader_id];
    if (failure.empty() && (path.steps.empty() || path.may_be_passing)) {
      doubtful.push_back(ticket);
    } else {
      note_leak(ticket, path.steps, failure);
    }
  }
  for (const Ticket& ticket : outlast(std::move(doubtful), kWaitsInDoubt)) {
    const heapdump::Path& path = paths[ticket->loader_id];
    note_leak(ticket, path.steps, path.steps.empty() ? kNothingLeads : "");
  }
}

void Reaper::note_leak(const Ticket& ticket, const std::vector<std::string>& path,
                       const std::string& why_no_path) {
  const std::lock_guard lock(mutex_);
  Retired& shown = ticket->shown;
  if (ticket->is_unloaded() || (shown.path == path && shown.why_no_path == why_no_path)) return;
  shown.state = State::leaked;
  shown.path = path;
  shown.why_no_path = why_no_path;
  log::warning(
      "{}: generation {} has leaked its class loader. {}", shown.app, shown.generation,
      path.empty() ? why_no_path : fmt::format("It is held by:\n{}", fmt::join(path, "\n")));
}

std::vector<Reaper::Ticket> Reaper::survivors_of(std::vector<Ticket> tickets) {
  note_collected();
  const std::lock_guard lock(mutex_);
  std::erase_if(tickets, [](const Ticket& ticket) { return ticket->is_unloaded(); });
  return tickets;
}

void Reaper::run_repairs(const Ticket& ticket, const Loader& loader, bool has_survived) {
  if (closed_ || !loader || !loader->loader) return;
  const Remains::Circumstances circumstances{has_survived, settings_.walk_heap,
                                             ticket->was_overlapped};
  const auto pass = core::run_apart("repair", [this, ticket, loader, circumstances] {
    std::string name;
    Remains remains(Object::share(loader->loader.get()), circumstances,
                    [&](std::string detail) { note_mend(ticket, {name, std::move(detail)}); });
    for (const Repair& repair : all_repairs()) {
      name = repair.name;
      if (std::ranges::count(ticket->skipped_repairs, name) > 0) continue;
      try {
        repair.run(remains);
      } catch (const std::exception& error) {
        remains.report("This repair failed: {}", error.what());
      }
    }
  });
  if (core::done_within(pass, kLongestPass)) return pass.get();
  log::warning("{}: the repairs of generation {} hang. The server goes on without them.",
               ticket->shown.app, ticket->shown.generation);
}

void Reaper::note_mend(const Ticket& ticket, const Mend& mend) {
  const std::lock_guard lock(mutex_);
  Retired& shown = ticket->shown;
  if (shown.repairs.size() >= kMostMends || std::ranges::count(shown.repairs, mend) > 0) return;
  shown.repairs.push_back(mend);
  log::warning("{}: generation {} needed the repair {}. {}", shown.app, shown.generation,
               mend.repair, mend.detail);
}

void Reaper::note_collected() {
  JNIEnv* env = core::attach();
  const std::lock_guard lock(mutex_);
  for (const Ticket& ticket : entries_) {
    if (!ticket->is_outstanding() || !ticket->loader.collected(env)) continue;
    ticket->shown.state = State::unloaded;
    ticket->shown.path.clear();
    ticket->shown.why_no_path.clear();
    log::info("{}: generation {} is unloaded.", ticket->shown.app, ticket->shown.generation);
  }
}

}  // namespace cattery::unload
