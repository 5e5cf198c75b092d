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

#include "server/sessions/state.h"

namespace cattery::sessions {

// The sessions of one app that are between generations: those that two of them share, and those
// that none has in use yet. It holds bytes only, so it pins no loader. A session that a single
// generation has to itself is not in it. Any thread may use it.
class Ledger {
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
    Value value;
  };

  // `state` has the attributes that others changed, and the rest of their bundles.
  struct News {
    State state;
    std::map<std::string, Cause> changed;
  };

  virtual ~Ledger() = default;

  // Whether other servers have the sessions too. Each is then in the ledger all its life.
  virtual bool is_shared() const { return false; }

  // A later generation has a higher number.
  void join(int generation, Member member);
  void leave(int generation);
  bool has_members() const;
  // Whether a session may yet come to it from elsewhere.
  bool has_legacy(int generation) const;

  // Lists a session that `users` of the generation's requests have in use. 0 once it has left.
  Key add(int generation, State state, int users);
  // Asks the earlier generations too. 0 if there is none.
  virtual Key find(int generation, const std::string& id);

  // Begins a request's use, and returns the time of the access before; nothing if the session is
  // gone. It first gives other generations' requests a moment to end, since only what they change
  // in turn can be merged without loss.
  virtual std::optional<std::int64_t> enter(int generation, Key key);
  // Returns whether another generation has it in use.
  virtual bool exit(int generation, Key key);

  // Has the other generations merge their changes.
  void gather(int generation, Key key);
  // Returns the attributes in which this overwrote a change that the generation had not seen.
  virtual std::vector<std::string> merge(int generation, Key key,
                                         const std::vector<Change>& changes);
  Standing standing(int generation, Key key);
  std::optional<News> pull(int generation, Key key);
  // Drops the entry if the generation is up to date and the only one, and returns whether it did.
  bool take_over(int generation, Key key);

  virtual void set_id(Key key, const std::string& id);
  virtual void set_max_idle(Key key, std::int32_t seconds);
  virtual bool has_expired(Key key);
  // The sessions that the generation should end: none, unless it is the latest.
  virtual std::vector<Key> due(int generation, bool all);
  // How many have been idle for each number of whole minutes.
  std::map<std::int64_t, std::size_t> by_idle_minutes() const;
  // True for one caller only, who tells the listeners.
  virtual bool end(Key key, bool only_if_expired);

  // Whether a generation that stops ends its sessions rather than hand them on.
  bool is_discarding() const;
  void discard();

  // For when no generation is a member.
  virtual std::vector<State> take_all();
  void restore(std::vector<State> sessions);

 protected:
  // What it has of a session, without the attributes.
  std::optional<State> outline(Key key) const;
  // What merge() would make of it.
  std::optional<State> preview(int generation, Key key, const std::vector<Change>& changes);
  // Takes `state` as another server's change. If its stamp is the session's, only the times count.
  void absorb(Key key, State state);
  void set_stamp(Key key, std::string stamp);
  // 0 if it has no such session.
  Key key_of(const std::string& id) const;
  std::vector<Key> keys_where(const std::function<bool(const State&, bool is_busy)>& test) const;
  bool is_busy(Key key) const;
  bool is_latest(int generation) const;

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
    State state;
    std::map<int, Holder> holders;

    bool is_busy() const;
    bool has_expired() const { return state.is_due(now_millis()) && !is_busy(); }
    std::vector<std::string> merge(int generation, const std::vector<Change>& changes);
    std::int64_t turn_of(int generation) const;
  };

  struct Place {
    Entry* entry = nullptr;
    Holder* holder = nullptr;
  };

  Place place_of(int generation, Key key);
  State* state_to_change(Key key);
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

}  // namespace cattery::sessions
