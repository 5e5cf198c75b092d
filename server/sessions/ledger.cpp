#include "server/sessions/ledger.h"

#include <algorithm>
#include <chrono>
#include <limits>
#include <set>
#include <utility>

namespace cattery::sessions {
namespace {

// A request that is older than this may be a long poll, and nobody waits for it.
constexpr std::int64_t kTurnMillis = 1000;
constexpr auto kLongestWaitForTurn = std::chrono::milliseconds(3 * kTurnMillis);

}  // namespace

bool Ledger::Entry::is_busy() const {
  return std::ranges::any_of(
      holders, [](const auto& each) { return each.second.users + each.second.waiting > 0; });
}

// When the generation's turn comes, if nothing happens before. An earlier generation goes first,
// since its requests run out and a later one's may not.
std::int64_t Ledger::Entry::turn_of(int generation) const {
  std::int64_t turn = 0;
  for (const auto& [other, holder] : holders) {
    if (other < generation && holder.waiting > 0) return std::numeric_limits<std::int64_t>::max();
    if (other != generation && holder.users > 0) {
      turn = std::max(turn, holder.entered + kTurnMillis);
    }
  }
  return turn;
}

void Ledger::join(int generation, Member member) {
  const std::lock_guard lock(mutex_);
  members_.emplace(generation, std::move(member));
}

void Ledger::leave(int generation) {
  const std::lock_guard lock(mutex_);
  if (members_.erase(generation) == 0) return;
  for (auto& [key, entry] : entries_) {
    const auto held = entry.holders.extract(generation);
    if (held && held.mapped().users > 0) entry.state.idle_since = now_millis();
  }
  turns_.notify_all();
}

bool Ledger::has_members() const {
  const std::lock_guard lock(mutex_);
  return !members_.empty();
}

bool Ledger::has_legacy(int generation) const {
  const std::lock_guard lock(mutex_);
  return is_shared() || !entries_.empty() || members_.lower_bound(generation) != members_.begin();
}

Ledger::Key Ledger::add(int generation, State state, int users) {
  const std::lock_guard lock(mutex_);
  if (!members_.contains(generation)) return 0;
  Holder holder;
  holder.users = users;
  holder.entered = state.accessed;
  return insert({std::move(state), {{generation, holder}}});
}

Ledger::Key Ledger::find(int generation, const std::string& id) {
  if (std::unique_lock lock(mutex_); !keys_.contains(id)) {
    const std::map<int, Member> earlier(members_.begin(), members_.lower_bound(generation));
    lock.unlock();
    for (const auto& [number, member] : earlier) member.offer(id);
  }
  return key_of(id);
}

std::optional<std::int64_t> Ledger::enter(int generation, Key key) {
  const auto deadline = std::chrono::steady_clock::now() + kLongestWaitForTurn;
  std::unique_lock lock(mutex_);
  Place place = place_of(generation, key);
  if (!place.entry) return std::nullopt;
  ++place.holder->waiting;
  while (std::chrono::steady_clock::now() < deadline) {
    const std::int64_t wait = place.entry->turn_of(generation) - now_millis();
    if (wait <= 0) break;
    turns_.wait_for(lock, std::chrono::milliseconds(std::min(wait, kTurnMillis)));
    place = place_of(generation, key);
    if (!place.entry) return std::nullopt;
  }
  --place.holder->waiting;
  ++place.holder->users;
  place.holder->entered = now_millis();
  return std::exchange(place.entry->state.accessed, place.holder->entered);
}

bool Ledger::exit(int generation, Key key) {
  const std::lock_guard lock(mutex_);
  const auto [entry, holder] = place_of(generation, key);
  if (!entry) return false;
  if (--holder->users == 0) turns_.notify_all();
  entry->state.idle_since = now_millis();
  return std::ranges::any_of(entry->holders, [&](const auto& each) {
    return each.first != generation && each.second.users > 0;
  });
}

void Ledger::gather(int generation, Key key) {
  std::vector<Member> others;
  {
    const std::lock_guard lock(mutex_);
    const Entry* entry = place_of(generation, key).entry;
    if (!entry) return;
    for (const auto& [other, holder] : entry->holders) {
      if (other != generation) others.push_back(members_.at(other));
    }
  }
  for (const Member& other : others) other.lend(key);
}

std::vector<std::string> Ledger::merge(int generation, Key key,
                                       const std::vector<Change>& changes) {
  const std::lock_guard lock(mutex_);
  Entry* entry = place_of(generation, key).entry;
  return entry ? entry->merge(generation, changes) : std::vector<std::string>();
}

std::vector<std::string> Ledger::Entry::merge(int generation, const std::vector<Change>& changes) {
  std::vector<std::string> overwritten;
  Holder& holder = holders.at(generation);
  auto& attributes = state.attributes;
  for (const auto& [name, cause, value] : changes) {
    if (const auto unseen = holder.unseen.find(name); unseen != holder.unseen.end()) {
      if (cause != Cause::request) continue;
      if (unseen->second == Cause::request) overwritten.push_back(name);
      holder.unseen.erase(unseen);
    }
    if (cause == Cause::company) {
      if (attributes.contains(name)) attributes[name].bundle = value.bundle;
      continue;
    }
    if (value.bytes.empty()) {
      attributes.erase(name);
    } else {
      attributes[name] = value;
    }
    for (auto& [other, its] : holders) {
      if (other == generation) continue;
      if (cause == Cause::request || !its.unseen.contains(name)) its.unseen[name] = cause;
      its.is_behind = true;
    }
  }
  return overwritten;
}

Ledger::Standing Ledger::standing(int generation, Key key) {
  const std::lock_guard lock(mutex_);
  const Holder* holder = place_of(generation, key).holder;
  if (!holder) return Standing::gone;
  return holder->is_behind ? Standing::behind : Standing::current;
}

std::optional<Ledger::News> Ledger::pull(int generation, Key key) {
  const std::lock_guard lock(mutex_);
  const auto [entry, holder] = place_of(generation, key);
  if (!entry || !std::exchange(holder->is_behind, false)) return std::nullopt;
  News news{entry->state, std::exchange(holder->unseen, {})};
  std::set<const std::string*> bundles;
  for (const auto& [name, cause] : news.changed) {
    if (const auto& bundle = news.state.attributes[name].bundle) bundles.insert(bundle.get());
  }
  std::erase_if(news.state.attributes, [&](const auto& each) {
    return !news.changed.contains(each.first) && !bundles.contains(each.second.bundle.get());
  });
  return news;
}

bool Ledger::take_over(int generation, Key key) {
  const std::lock_guard lock(mutex_);
  const Holder* holder = place_of(generation, key).holder;
  if (is_shared() || !holder || holder->is_behind || members_.size() > 1) return false;
  erase(key);
  return true;
}

void Ledger::set_id(Key key, const std::string& id) {
  const std::lock_guard lock(mutex_);
  if (State* state = state_to_change(key)) {
    keys_.erase(std::exchange(state->id, id));
    keys_[id] = key;
  }
}

void Ledger::set_max_idle(Key key, std::int32_t seconds) {
  const std::lock_guard lock(mutex_);
  if (State* state = state_to_change(key)) state->max_idle_seconds = seconds;
}

bool Ledger::has_expired(Key key) {
  const std::lock_guard lock(mutex_);
  const auto found = entries_.find(key);
  return found != entries_.end() && found->second.has_expired();
}

std::vector<Ledger::Key> Ledger::due(int generation, bool all) {
  if (!is_latest(generation)) return {};
  return keys_where([all, now = now_millis()](const State& state, bool is_busy) {
    return all || (!is_busy && state.is_due(now));
  });
}

std::map<std::int64_t, std::size_t> Ledger::by_idle_minutes() const {
  const std::int64_t now = now_millis();
  std::map<std::int64_t, std::size_t> counts;
  const std::lock_guard lock(mutex_);
  for (const auto& [key, entry] : entries_)
    ++counts[std::max<std::int64_t>(now - entry.state.idle_since, 0) / 60'000];
  return counts;
}

bool Ledger::end(Key key, bool only_if_expired) {
  const std::lock_guard lock(mutex_);
  const auto found = entries_.find(key);
  if (found == entries_.end() || (only_if_expired && !found->second.has_expired())) return false;
  erase(key);
  return true;
}

bool Ledger::is_discarding() const {
  const std::lock_guard lock(mutex_);
  return is_discarding_ && !is_shared();
}

void Ledger::discard() {
  const std::lock_guard lock(mutex_);
  is_discarding_ = true;
}

std::vector<State> Ledger::take_all() {
  const std::lock_guard lock(mutex_);
  std::vector<State> sessions;
  sessions.reserve(entries_.size());
  for (auto& [key, entry] : entries_) sessions.push_back(std::move(entry.state));
  entries_.clear();
  keys_.clear();
  return sessions;
}

void Ledger::restore(std::vector<State> sessions) {
  const std::lock_guard lock(mutex_);
  for (State& state : sessions) {
    if (!keys_.contains(state.id)) insert({std::move(state), {}});
  }
}

std::optional<State> Ledger::outline(Key key) const {
  const std::lock_guard lock(mutex_);
  const auto found = entries_.find(key);
  if (found == entries_.end()) return std::nullopt;
  const State& all = found->second.state;
  return State{all.id, all.created, all.accessed, all.idle_since, all.max_idle_seconds,
               {},     all.stamp};
}

std::optional<State> Ledger::preview(int generation, Key key, const std::vector<Change>& changes) {
  const std::lock_guard lock(mutex_);
  if (!entries_.contains(key)) return std::nullopt;
  if (changes.empty()) return entries_.at(key).state;
  const Entry* entry = place_of(generation, key).entry;
  if (!entry) return std::nullopt;
  Entry copy = *entry;
  copy.merge(generation, changes);
  return std::move(copy.state);
}

void Ledger::absorb(Key key, State state) {
  const std::lock_guard lock(mutex_);
  const auto found = entries_.find(key);
  if (found == entries_.end()) return;
  State& own = found->second.state;
  std::vector<std::string> changed;
  if (state.stamp == own.stamp) {
    state.attributes = std::move(own.attributes);
  } else {
    for (const auto& [name, value] : state.attributes) {
      const auto old = own.attributes.extract(name);
      if (!old || old.mapped().bytes != value.bytes) changed.push_back(name);
    }
    for (const auto& [removed, value] : own.attributes) changed.push_back(removed);
  }
  const bool is_news = !changed.empty() || state.max_idle_seconds != own.max_idle_seconds;
  own = std::move(state);
  for (auto& [generation, holder] : found->second.holders) {
    holder.is_behind = holder.is_behind || is_news;
    for (const std::string& name : changed) holder.unseen[name] = Cause::request;
  }
}

void Ledger::set_stamp(Key key, std::string stamp) {
  const std::lock_guard lock(mutex_);
  if (entries_.contains(key)) entries_.at(key).state.stamp = std::move(stamp);
}

Ledger::Key Ledger::key_of(const std::string& id) const {
  const std::lock_guard lock(mutex_);
  const auto found = keys_.find(id);
  return found == keys_.end() ? 0 : found->second;
}

std::vector<Ledger::Key> Ledger::keys_where(
    const std::function<bool(const State&, bool)>& test) const {
  const std::lock_guard lock(mutex_);
  std::vector<Key> keys;
  for (const auto& [key, entry] : entries_) {
    if (test(entry.state, entry.is_busy())) keys.push_back(key);
  }
  return keys;
}

bool Ledger::is_busy(Key key) const {
  const std::lock_guard lock(mutex_);
  return entries_.contains(key) && entries_.at(key).is_busy();
}

bool Ledger::is_latest(int generation) const {
  const std::lock_guard lock(mutex_);
  return !members_.empty() && members_.rbegin()->first == generation;
}

// Empty if the session is gone or the generation has left.
Ledger::Place Ledger::place_of(int generation, Key key) {
  const auto found = entries_.find(key);
  if (found == entries_.end() || !members_.contains(generation)) return {};
  Entry& entry = found->second;
  const auto [held, is_first] = entry.holders.try_emplace(generation);
  Holder& holder = held->second;
  if (is_first) {
    holder.is_behind = true;
    for (const auto& [name, value] : entry.state.attributes) holder.unseen[name] = Cause::request;
  }
  return {&entry, &holder};
}

State* Ledger::state_to_change(Key key) {
  const auto found = entries_.find(key);
  if (found == entries_.end()) return nullptr;
  for (auto& [generation, holder] : found->second.holders) holder.is_behind = true;
  return &found->second.state;
}

Ledger::Key Ledger::insert(Entry entry) {
  keys_[entry.state.id] = ++last_key_;
  entries_.emplace(last_key_, std::move(entry));
  return last_key_;
}

void Ledger::erase(Key key) {
  keys_.erase(entries_.at(key).state.id);
  entries_.erase(key);
  turns_.notify_all();
}

}  // namespace cattery::sessions
