#include "server/unload/reaper.h"

#include <pthread.h>

#include <algorithm>
#include <chrono>

#include "server/core/loader_handle.h"
#include "server/core/tool_interface.h"
#include "server/log/log.h"

namespace cattery::unload {
namespace {

constexpr auto kBatchWindow = std::chrono::seconds(2);
constexpr auto kLongestStop = std::chrono::seconds(30);
constexpr int kCollections = 3;  // A finalizer or a cleaner holds on for one collection more.
constexpr std::size_t kUnloadedToList = 1000;

}  // namespace

struct Reaper::Entry {
  Retired shown;
  bool stopping = false;
  core::Weak<> loader;
};

Reaper::Reaper() {
  std::thread([this] { run(); }).detach();
}

Reaper::~Reaper() = default;

Reaper::Entry& Reaper::begin_draining(const std::string& app, int generation) {
  const std::lock_guard lock(mutex_);
  const auto unloaded = [](const Entry& entry) { return entry.shown.state == State::unloaded; };
  if (std::cmp_greater(std::ranges::count_if(entries_, unloaded), kUnloadedToList)) {
    entries_.erase(std::ranges::find_if(entries_, unloaded));
  }
  Entry& entry = entries_.emplace_back();
  entry.shown.app = app;
  entry.shown.generation = generation;
  return entry;
}

void Reaper::begin_stopping(Entry& entry) {
  const std::lock_guard lock(mutex_);
  entry.stopping = true;
}

void Reaper::watch(Entry& entry, std::shared_ptr<const core::LoaderHandle> loader) {
  core::Weak<> weak(core::attach(), loader ? loader->loader.get() : nullptr);
  loader.reset();
  const std::lock_guard lock(mutex_);
  entry.loader = std::move(weak);
  entry.stopping = false;
  entry.shown.state = State::stopped;
  news_ = true;
  changed_.notify_all();
}

std::vector<Retired> Reaper::list() {
  note_collected();
  const std::lock_guard lock(mutex_);
  std::vector<Retired> shown;
  for (const Entry& entry : entries_) shown.push_back(entry.shown);
  return shown;
}

std::vector<Retired> Reaper::collect() {
  {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, kLongestStop,
                      [this] { return std::ranges::none_of(entries_, &Entry::stopping); });
  }
  settle();
  return list();
}

void Reaper::run() {
  pthread_setname_np(pthread_self(), "reaper");
  for (;;) {
    {
      std::unique_lock lock(mutex_);
      changed_.wait(lock, [this] { return news_; });
    }
    std::this_thread::sleep_for(kBatchWindow);
    settle();
  }
}

void Reaper::settle() {
  const std::lock_guard one_at_a_time(settling_);
  std::vector<std::pair<std::string, int>> due;
  {
    const std::lock_guard lock(mutex_);
    news_ = false;
    for (const Entry& entry : entries_) {
      if (entry.shown.state == State::stopped)
        due.emplace_back(entry.shown.app, entry.shown.generation);
    }
  }
  for (int i = 0; i < kCollections && !note_collected(); ++i) {
    if (i > 0) std::this_thread::sleep_for(std::chrono::milliseconds(100));
    core::require(core::jvmti()->ForceGarbageCollection(), "ForceGarbageCollection");
  }
  note_collected();

  const std::lock_guard lock(mutex_);
  for (Entry& entry : entries_) {
    Retired& shown = entry.shown;
    if (shown.state != State::stopped) continue;
    if (std::ranges::count(due, std::pair(shown.app, shown.generation)) == 0) continue;
    shown.state = State::leaked;
    log::warning("{}: generation {} has leaked its class loader.", shown.app, shown.generation);
  }
}

// Returns whether no loader is left.
bool Reaper::note_collected() {
  JNIEnv* env = core::attach();
  const std::lock_guard lock(mutex_);
  bool all = true;
  for (Entry& entry : entries_) {
    if (entry.shown.state != State::stopped && entry.shown.state != State::leaked) continue;
    if (!entry.loader.collected(env)) {
      all = false;
      continue;
    }
    entry.shown.state = State::unloaded;
    entry.loader = {};
    log::info("{}: generation {} is unloaded.", entry.shown.app, entry.shown.generation);
  }
  return all;
}

}  // namespace cattery::unload
