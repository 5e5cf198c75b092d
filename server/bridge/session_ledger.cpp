#include "server/bridge/session_ledger.h"

#include <algorithm>
#include <chrono>
#include <limits>
#include <set>
#include <utility>

namespace cattery::bridge {
namespace {

// A request that is older than this may be a long poll, and nobody waits for it.
constexpr std::int64_t kTurnMillis = 1000;
constexpr auto kLongestWaitForTurn = std::chrono::milliseconds(3 * kTurnMillis);

std::int64_t now_millis() {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::milliseconds>(now).count();
}

}  // namespace

bool SessionLedger::Entry::has_expired() const {
  const auto is_busy = [](const auto& each) { return each.second.users + each.second.waiting > 0; };
  return state.max_idle_seconds > 0 &&
         state.idle_since <= now_millis() - std::int64_t{1000} * state.max_idle_seconds &&
         std::ranges::none_of(holders, is_busy);
}

// When the generation's turn comes, if nothing happens before. An earlier generation goes first,
// since its requests run out and a later one's may not.
std::int64_t SessionLedger::Entry::turn_of(int generation) const {
  std::int64_t turn = 0;
  for (const auto& [other, holder] : holders) {
    if (other < generation && holder.waiting > 0) return std::numeric_limits<std::int64_t>::max();
    if (other != generation && holder.users > 0) {
      turn = std::max(turn, holder.entered + kTurnMillis);
    }
  }
  return turn;
}

void SessionLedger::join(int generation, Member member) {
  const std::lock_guard lock(mutex_);
  members_.emplace(generation, std::move(member));
}

void SessionLedger::leave(int generation) {
  const std::lock_guard lock(mutex_);
  if (members_.erase(generation) == 0) return;
  for (auto& [key, entry] : entries_) {
    const auto held = entry.holders.extract(generation);
    if (held && held.mapped().users > 0) entry.state.idle_since = now_millis();
  }
  turns_.notify_all();
}

bool SessionLedger::has_members() const {
  const std::lock_guard lock(mutex_);
  return !members_.empty();
}

bool SessionLedger::has_legacy(int generation) const {
  const std::lock_guard lock(mutex_);
  return !entries_.empty() || members_.lower_bound(generation) != members_.begin();
}

SessionLedger::Key SessionLedger::add(int generation, SessionState state, int users) {
  const std::lock_guard lock(mutex_);
  if (!members_.contains(generation)) return 0;
  Holder holder;
  holder.users = users;
  holder.entered = state.accessed;
  return insert({std::move(state), {{generation, holder}}});
}

SessionLedger::Key SessionLedger::find(int generation, const std::string& id) {
  std::unique_lock lock(mutex_);
  if (!keys_.contains(id)) {
    const std::map<int, Member> earlier(members_.begin(), members_.lower_bound(generation));
    lock.unlock();
    for (const auto& [number, member] : earlier) member.offer(id);
    lock.lock();
  }
  const auto found = keys_.find(id);
  return found == keys_.end() ? 0 : found->second;
}

std::optional<std::int64_t> SessionLedger::enter(int generation, Key key) {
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

bool SessionLedger::exit(int generation, Key key) {
  const std::lock_guard lock(mutex_);
  const auto [entry, holder] = place_of(generation, key);
  if (!entry) return false;
  if (--holder->users == 0) turns_.notify_all();
  entry->state.idle_since = now_millis();
  return std::ranges::any_of(entry->holders, [&](const auto& each) {
    return each.first != generation && each.second.users > 0;
  });
}

void SessionLedger::gather(int generation, Key key) {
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

std::vector<std::string> SessionLedger::merge(int generation, Key key,
                                              const std::vector<Change>& changes) {
  const std::lock_guard lock(mutex_);
  std::vector<std::string> overwritten;
  const auto [entry, holder] = place_of(generation, key);
  if (!entry) return overwritten;
  auto& attributes = entry->state.attributes;
  for (const auto& [name, cause, value] : changes) {
    if (const auto unseen = holder->unseen.find(name); unseen != holder->unseen.end()) {
      if (cause != Cause::request) continue;
      if (unseen->second == Cause::request) overwritten.push_back(name);
      holder->unseen.erase(unseen);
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
    for (auto& [other, its] : entry->holders) {
      if (other == generation) continue;
      if (cause == Cause::request || !its.unseen.contains(name)) its.unseen[name] = cause;
      its.is_behind = true;
    }
  }
  return overwritten;
}

SessionLedger::Standing SessionLedger::standing(int generation, Key key) {
  const std::lock_guard lock(mutex_);
  const Holder* holder = place_of(generation, key).holder;
  if (!holder) return Standing::gone;
  return holder->is_behind ? Standing::behind : Standing::current;
}

std::optional<SessionLedger::News> SessionLedger::pull(int generation, Key key) {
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

bool SessionLedger::take_over(int generation, Key key) {
  const std::lock_guard lock(mutex_);
  const Holder* holder = place_of(generation, key).holder;
  if (!holder || holder->is_behind || members_.size() > 1) return false;
  erase(key);
  return true;
}

void SessionLedger::set_id(Key key, const std::string& id) {
  const std::lock_guard lock(mutex_);
  if (SessionState* state = state_to_change(key)) {
    keys_.erase(std::exchange(state->id, id));
    keys_[id] = key;
  }
}

void SessionLedger::set_max_idle(Key key, std::int32_t seconds) {
  const std::lock_guard lock(mutex_);
  if (SessionState* state = state_to_change(key)) state->max_idle_seconds = seconds;
}

bool SessionLedger::has_expired(Key key) const {
  const std::lock_guard lock(mutex_);
  const auto found = entries_.find(key);
  return found != entries_.end() && found->second.has_expired();
}

std::vector<SessionLedger::Key> SessionLedger::due(int generation, bool all) const {
  const std::lock_guard lock(mutex_);
  std::vector<Key> keys;
  if (members_.empty() || members_.rbegin()->first != generation) return keys;
  for (const auto& [key, entry] : entries_) {
    if (all || entry.has_expired()) keys.push_back(key);
  }
  return keys;
}

std::map<std::int64_t, std::size_t> SessionLedger::by_idle_minutes() const {
  const std::int64_t now = now_millis();
  std::map<std::int64_t, std::size_t> counts;
  const std::lock_guard lock(mutex_);
  for (const auto& [key, entry] : entries_)
    ++counts[std::max<std::int64_t>(now - entry.state.idle_since, 0) / 60'000];
  return counts;
}

bool SessionLedger::end(Key key, bool only_if_expired) {
  const std::lock_guard lock(mutex_);
  const auto found = entries_.find(key);
  if (found == entries_.end() || (only_if_expired && !found->second.has_expired())) return false;
  erase(key);
  return true;
}

bool SessionLedger::is_discarding() const {
  const std::lock_guard lock(mutex_);
  return is_discarding_;
}

void SessionLedger::discard() {
  const std::lock_guard lock(mutex_);
  is_discarding_ = true;
}

std::vector<SessionState> SessionLedger::take_all() {
  const std::lock_guard lock(mutex_);
  std::vector<SessionState> sessions;
  sessions.reserve(entries_.size());
  for (auto& [key, entry] : entries_) sessions.push_back(std::move(entry.state));
  entries_.clear();
  keys_.clear();
  return sessions;
}

void SessionLedger::restore(std::vector<SessionState> sessions) {
  const std::lock_guard lock(mutex_);
  for (SessionState& state : sessions) {
    if (!keys_.contains(state.id)) insert({std::move(state), {}});
  }
}

// Empty if the session is gone or the generation has left.
SessionLedger::Place SessionLedger::place_of(int generation, Key key) {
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

SessionState* SessionLedger::state_to_change(Key key) {
  const auto found = entries_.find(key);
  if (found == entries_.end()) return nullptr;
  for (auto& [generation, holder] : found->second.holders) holder.is_behind = true;
  return &found->second.state;
}

SessionLedger::Key SessionLedger::insert(Entry entry) {
  keys_[entry.state.id] = ++last_key_;
  entries_.emplace(last_key_, std::move(entry));
  return last_key_;
}

void SessionLedger::erase(Key key) {
  keys_.erase(entries_.at(key).state.id);
  entries_.erase(key);
  turns_.notify_all();
}

}  // namespace cattery::bridge
