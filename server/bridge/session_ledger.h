#pragma once

#include <condition_variable>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

namespace cattery::bridge {

// A session attribute in Java's serial form.
struct SessionValue {
  std::string bytes;  // Empty for one that was removed.
  // It and the attributes that it shares objects with, in one stream; null if there are none.
  std::shared_ptr<const std::string> bundle;
};

// Times are milliseconds since 1970, which a restart does not disturb.
struct SessionState {
  std::string id;
  std::int64_t created = 0;
  std::int64_t accessed = 0;
  std::int64_t idle_since = 0;
  std::int32_t max_idle_seconds = 0;
  std::map<std::string, SessionValue> attributes;
};

// The sessions of one app that are between generations: those that two of them share, and those
// that none has in use yet. It holds bytes only, so it pins no loader. A session that a single
// generation has to itself is not in it. Any thread may use it.
class SessionLedger {
 public:
  // Names a session through any change of its id. Never 0, and never used again.
  using Key = std::int64_t;

  // Calls into a generation, made with no lock held.
  struct Member {
    std::function<void(const std::string& id)> offer;  // It add()s that session, if it has it.
    std::function<void(Key)> lend;                     // It merge()s what it has changed.
  };

  // Java's Ledger has these two by number.
  enum class Standing { gone, current, behind };
  enum class Cause {
    request,      // Always counts.
    passivation,  // Yields to another generation's change.
    company,      // Only its bundle is new.
  };

  struct Change {
    std::string name;
    Cause cause;
    SessionValue value;
  };

  // `state` has the attributes that others changed, and the rest of their bundles.
  struct News {
    SessionState state;
    std::map<std::string, Cause> changed;
  };

  // A later generation has a higher number.
  void join(int generation, Member member);
  void leave(int generation);
  bool has_members() const;
  // Whether a session may yet come to it from elsewhere.
  bool has_legacy(int generation) const;

  // Lists a session that `users` of the generation's requests have in use. 0 once it has left.
  Key add(int generation, SessionState state, int users);
  // Asks the earlier generations too. 0 if there is none.
  Key find(int generation, const std::string& id);

  // Begins a request's use, and returns the time of the access before; nothing if the session is
  // gone. It first gives other generations' requests a moment to end, since only what they change
  // in turn can be merged without loss.
  std::optional<std::int64_t> enter(int generation, Key key);
  // Returns whether another generation has it in use.
  bool exit(int generation, Key key);

  // Has the other generations merge their changes.
  void gather(int generation, Key key);
  // Returns the attributes in which this overwrote a change that the generation had not seen.
  std::vector<std::string> merge(int generation, Key key, const std::vector<Change>& changes);
  Standing standing(int generation, Key key);
  std::optional<News> pull(int generation, Key key);
  // Drops the entry if the generation is up to date and the only one, and returns whether it did.
  bool take_over(int generation, Key key);

  void set_id(Key key, const std::string& id);
  void set_max_idle(Key key, std::int32_t seconds);
  bool has_expired(Key key) const;
  // The sessions that the generation should end: none, unless it is the latest.
  std::vector<Key> due(int generation, bool all) const;
  // How many have been idle for each number of whole minutes.
  std::map<std::int64_t, std::size_t> by_idle_minutes() const;
  // True for one caller only, who tells the listeners.
  bool end(Key key, bool only_if_expired);

  // Whether a generation that stops ends its sessions rather than hand them on.
  bool is_discarding() const;
  void discard();

  // For when no generation is a member.
  std::vector<SessionState> take_all();
  void restore(std::vector<SessionState> sessions);

 private:
  // What one generation does with a session.
  struct Holder {
    int users = 0;
    int waiting = 0;
    std::int64_t entered = 0;
    bool is_behind = false;
    std::map<std::string, Cause> unseen;
  };

  struct Entry {
    SessionState state;
    std::map<int, Holder> holders;

    bool has_expired() const;
    std::int64_t turn_of(int generation) const;
  };

  struct Place {
    Entry* entry = nullptr;
    Holder* holder = nullptr;
  };

  Place place_of(int generation, Key key);
  SessionState* state_to_change(Key key);
  Key insert(Entry entry);
  void erase(Key key);

  mutable std::mutex mutex_;
  std::condition_variable turns_;
  std::map<int, Member> members_;
  std::unordered_map<Key, Entry> entries_;
  std::unordered_map<std::string, Key> keys_;
  Key last_key_ = 0;
  bool is_discarding_ = false;
};

}  // namespace cattery::bridge
