#include "server/sessions/shared_ledger.h"

#include <fmt/core.h>

#include <algorithm>
#include <random>

namespace cattery::sessions {
namespace {

// Of a copy that has a change which Redis may lack. No stored one has it, so the next look undoes
// that change.
constexpr const char* kInDoubt = "?";
constexpr int kMostConflicts = 100;
constexpr unsigned kSweepsBetweenAudits = 120;
// A request this short ends about when it began, which Redis knows.
constexpr std::int64_t kShortRequestMillis = 1000;

// Not a count, which would come again after Redis has gone back to a snapshot.
std::string new_stamp() {
  static std::mutex mutex;
  static std::random_device random;
  const std::lock_guard lock(mutex);
  return fmt::format("{:08x}{:08x}", random(), random());
}

// The client has logged why.
void unless_unavailable(const std::function<void()>& work) {
  try {
    work();
  } catch (const redis::Unavailable&) {
    return;
  }
}

}  // namespace

std::unique_lock<std::mutex> SharedLedger::lock_session(Key key) {
  return std::unique_lock(session_mutexes_[key % std::ssize(session_mutexes_)]);
}

// Takes `step` if the session has been stored, and makes the copy what that gives. Returns whether
// the session still exists.
bool SharedLedger::follow(Key key, const Step& step) {
  const auto lock = lock_session(key);
  const std::optional<State> own = outline(key);
  if (!own || own->stamp.empty()) return own.has_value();
  RedisStore::Stored stored = step(*own);
  if (!stored) {
    Ledger::end(key, false);
    return false;
  }
  absorb(key, std::move(*stored));
  return true;
}

void SharedLedger::follow_if_possible(Key key, const Step& step) {
  unless_unavailable([&] { follow(key, step); });
}

bool SharedLedger::reload(Key key) {
  return follow(key, [&](const State& own) { return store_.load(own); });
}

Ledger::Key SharedLedger::fetch(const std::string& id) {
  if (RedisStore::Stored stored = store_.load({.id = id, .attributes = {}})) restore({*stored});
  return key_of(id);
}

Ledger::Key SharedLedger::find(int, const std::string& id) {
  const Key key = key_of(id);
  if (key == 0) return fetch(id);
  return reload(key) ? key : 0;
}

std::optional<std::int64_t> SharedLedger::enter(int generation, Key key) {
  merge(generation, key, {});
  bool has_lapsed = false;
  follow(key, [&](const State& own) {
    const std::int64_t now = now_millis();
    RedisStore::Stored before = store_.enter(own);
    has_lapsed = before && before->is_due(now);
    if (before && !has_lapsed) before->idle_since = now;
    return before;
  });
  return has_lapsed ? std::nullopt : Ledger::enter(generation, key);
}

bool SharedLedger::exit(int generation, Key key) {
  const bool is_used_by_another = Ledger::exit(generation, key);
  const std::optional<State> own = outline(key);
  const bool has_lease = own && own->max_idle_seconds < RedisStore::kLeaseMillis / 1000;
  if (own && own->max_idle_seconds > 0 &&
      (has_lease || now_millis() - own->accessed > kShortRequestMillis)) {
    follow_if_possible(key, [&](const State& state) { return store_.touch(state, is_busy(key)); });
  }
  return is_used_by_another;
}

// Another server's change is taken in first, and the merge then goes by the usual rules.
std::vector<std::string> SharedLedger::merge(int generation, Key key,
                                             const std::vector<Change>& changes) {
  const auto lock = lock_session(key);
  const std::optional<State> own = outline(key);
  if (!own || (changes.empty() && !own->stamp.empty())) return {};
  try {
    for (int conflicts = 0; conflicts < kMostConflicts; ++conflicts) {
      std::optional<State> next = preview(generation, key, changes);
      if (!next) return {};
      const std::string expected = std::exchange(next->stamp, new_stamp());
      RedisStore::Stored stored = store_.save(*next, expected);
      if (!stored) {
        Ledger::end(key, false);
        return {};
      }
      if (stored->stamp == next->stamp) {
        set_stamp(key, next->stamp);
        return Ledger::merge(generation, key, changes);
      }
      absorb(key, std::move(*stored));
    }
    throw redis::Unavailable("other servers keep changing the session");
  } catch (const redis::Unavailable&) {
    Ledger::merge(generation, key, changes);  // The generation's objects have them.
    if (!own->stamp.empty()) set_stamp(key, kInDoubt);
    throw;
  }
}

void SharedLedger::set_id(Key key, const std::string& id) {
  const auto lock = lock_session(key);
  const std::optional<State> own = outline(key);
  if (own && !own->stamp.empty() && !store_.rename(*own, id)) Ledger::end(key, false);
  Ledger::set_id(key, id);
}

void SharedLedger::set_max_idle(Key key, std::int32_t seconds) {
  follow(key, [&](const State& own) { return store_.set_max_idle(own, seconds); });
  Ledger::set_max_idle(key, seconds);
}

bool SharedLedger::has_expired(Key key) {
  if (!Ledger::has_expired(key)) return false;
  bool result = false;
  unless_unavailable([&] {
    reload(key);
    result = Ledger::has_expired(key);
  });
  return result;
}

std::vector<Ledger::Key> SharedLedger::due(int generation, bool all) {
  if (!is_latest(generation)) return {};
  for (const Key key : keys_where([](const State&, bool is_busy) { return is_busy; })) {
    follow_if_possible(key, [&](const State& own) { return store_.touch(own, is_busy(key)); });
  }
  unless_unavailable([&] {
    for (const Key key : keys_where([](const State& own, bool) { return own.stamp.empty(); })) {
      merge(generation, key, {});
    }
    // Nothing else would show that one without a timeout has ended elsewhere.
    if (++sweeps_ % kSweepsBetweenAudits == 0) {
      std::ranges::for_each(
          keys_where([](const State& own, bool) { return own.max_idle_seconds <= 0; }),
          [this](Key key) { reload(key); });
    }
    for (const std::string& id : store_.expired()) {
      unless_unavailable([&] {
        if (!reload(key_of(id))) fetch(id);
      });
    }
  });
  return Ledger::due(generation, all);
}

bool SharedLedger::end(Key key, bool only_if_expired) {
  const auto lock = lock_session(key);
  const std::optional<State> own = outline(key);
  if (!own || own->stamp.empty()) return Ledger::end(key, only_if_expired);
  bool is_removed = false;
  if (only_if_expired) {
    unless_unavailable([&] { is_removed = Ledger::has_expired(key) && store_.remove(*own, true); });
    if (!is_removed) return false;
  } else {
    is_removed = store_.remove(*own, false);
  }
  Ledger::end(key, false);
  return is_removed;
}

std::vector<State> SharedLedger::take_all() {
  std::vector<State> all = Ledger::take_all();
  std::erase_if(all, [](const State& state) { return !state.stamp.empty(); });
  return all;
}

std::shared_ptr<Ledger> make_ledger(const std::string& app, const config::Sessions& settings,
                                    redis::Client* client) {
  if (!client || std::ranges::count(settings.in_memory, app) > 0) return std::make_shared<Ledger>();
  return std::make_shared<SharedLedger>(RedisStore(*client, settings.prefix + app));
}

}  // namespace cattery::sessions
