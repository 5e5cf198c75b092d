#pragma once

#include <array>
#include <atomic>
#include <functional>
#include <memory>
#include <mutex>

#include "server/sessions/ledger.h"
#include "server/sessions/redis_store.h"

namespace cattery::sessions {

// A ledger whose sessions live in Redis. What it holds itself is a copy, which each request checks
// first, and to its generations another server's change looks like another generation's. The calls
// that a request makes throw redis::Unavailable; those of a sweep or a stop do what they can.
class SharedLedger final : public Ledger {
 public:
  explicit SharedLedger(RedisStore store) : store_(std::move(store)) {}

  bool is_shared() const override { return true; }
  Key find(int generation, const std::string& id) override;
  std::optional<std::int64_t> enter(int generation, Key key) override;
  bool exit(int generation, Key key) override;
  // With no changes, it stores a session that has not been stored yet.
  std::vector<std::string> merge(int generation, Key key,
                                 const std::vector<Change>& changes) override;
  void set_id(Key key, const std::string& id) override;
  void set_max_idle(Key key, std::int32_t seconds) override;
  bool has_expired(Key key) override;
  // It also renews the leases of those in use, so it must be called within every lease.
  std::vector<Key> due(int generation, bool all) override;
  bool end(Key key, bool only_if_expired) override;
  // Only those that Redis has never had, such as from a file.
  std::vector<State> take_all() override;

 private:
  using Step = std::function<RedisStore::Stored(const State& own)>;

  // Held from a question to Redis until the answer is in the ledger.
  std::unique_lock<std::mutex> lock_session(Key key);
  bool follow(Key key, const Step& step);
  void follow_if_possible(Key key, const Step& step);
  bool reload(Key key);
  Key fetch(const std::string& id);

  const RedisStore store_;
  std::array<std::mutex, 256> session_mutexes_;
  std::atomic<unsigned> sweeps_ = 0;
};

// The app's ledger: in Redis if there is a `client` and the settings do not except the app.
std::shared_ptr<Ledger> make_ledger(const std::string& app, const config::Sessions& settings,
                                    redis::Client* client);

}  // namespace cattery::sessions
