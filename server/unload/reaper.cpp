#include "server/unload/reaper.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <thread>

#include "server/core/apart.h"
#include "server/core/loader_handle.h"
#include "server/core/tool_interface.h"
#include "server/log/log.h"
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

}  // namespace

struct Reaper::Entry {
  Retired shown;
  std::vector<std::string> skipped_repairs;
  bool was_overlapped = false;
  bool stopping = false;
  core::Weak<> loader;

  bool is_stopped() const { return shown.state == State::stopped; }
  bool is_outstanding() const { return is_stopped() || shown.state == State::leaked; }
  bool is_unloaded() const { return shown.state == State::unloaded; }
};

Reaper::Reaper(const config::Unload& settings) : settings_(settings) {
  core::run_apart("reaper", [this] { run(); });
}

Reaper::~Reaper() = default;

Reaper::Ticket Reaper::begin_draining(const std::string& app, int generation,
                                      const config::Deploy& settings, bool was_overlapped) {
  auto ticket = std::make_shared<Entry>();
  ticket->shown.app = app;
  ticket->shown.generation = generation;
  ticket->skipped_repairs = settings.skip_repairs;
  ticket->was_overlapped = was_overlapped;

  const std::lock_guard lock(mutex_);
  if (std::cmp_greater(std::ranges::count_if(entries_, &Entry::is_unloaded), kUnloadedToList)) {
    entries_.erase(std::ranges::find_if(entries_, &Entry::is_unloaded));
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
  core::Weak<> weak(core::attach(), loader ? loader->loader.get() : nullptr);
  loader.reset();
  const std::lock_guard lock(mutex_);
  ticket->loader = std::move(weak);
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
  while (settings_.collect_after) {
    {
      std::unique_lock lock(mutex_);
      changed_.wait(lock, [this] { return std::ranges::any_of(entries_, &Entry::is_stopped); });
    }
    std::this_thread::sleep_for(*settings_.collect_after);
    try {
      settle(false);
    } catch (const std::exception& error) {
      log::error("Retired generations could not be collected: {}", error.what());
      std::this_thread::sleep_for(1min);
    }
  }
}

void Reaper::settle(bool leaks_too) {
  const std::lock_guard one_at_a_time(settling_);
  std::vector<Ticket> due;
  {
    const std::lock_guard lock(mutex_);
    std::ranges::copy_if(entries_, std::back_inserter(due),
                         leaks_too ? &Entry::is_outstanding : &Entry::is_stopped);
  }
  for (const auto wait : kWaits) {
    if ((due = survivors_of(std::move(due))).empty()) return;
    if (wait > 0ms) {
      for (const Ticket& ticket : due) {
        JNIEnv* env = core::attach();
        run_repairs(ticket,
                    std::make_shared<core::LoaderHandle>(
                        core::Global<>(env, ticket->loader.lock(env).get())),
                    true);
      }
    }
    std::this_thread::sleep_for(wait);
    core::require(core::jvmti()->ForceGarbageCollection(), "ForceGarbageCollection");
  }

  for (const Ticket& ticket : survivors_of(std::move(due))) {
    const std::lock_guard lock(mutex_);
    if (!ticket->is_stopped()) continue;
    ticket->shown.state = State::leaked;
    log::warning("{}: generation {} has leaked its class loader.", ticket->shown.app,
                 ticket->shown.generation);
  }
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
    log::info("{}: generation {} is unloaded.", ticket->shown.app, ticket->shown.generation);
  }
}

}  // namespace cattery::unload
