#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/redis/client.h"
#include "server/sessions/state.h"

namespace cattery::sessions {

// One app's sessions in Redis; docs/scaling.md describes the format. Each call is one atomic step
// there, and throws redis::Unavailable. Any thread may use it.
//
// A call takes the caller's own state of the session. Most return the stored one: nothing if there
// is none, and no attributes if its stamp is the caller's.
class RedisStore {
 public:
  using Stored = std::optional<State>;

  // For this long, a session that has been entered does not expire, however short its timeout.
  static constexpr std::int64_t kLeaseMillis = 15'000;

  // `client` must outlast it.
  RedisStore(redis::Client& client, std::string name) : client_(client), name_(std::move(name)) {}

  Stored load(const State& own) const;
  // Counts an access, unless it has expired. Returns it as it was before.
  Stored enter(const State& own) const;
  // Its idle time starts now, or after another lease.
  Stored touch(const State& own, bool is_in_use) const;
  // Stores `next` if the stored stamp is `expected`, which is empty for none.
  Stored save(const State& next, const std::string& expected) const;
  Stored set_max_idle(const State& own, std::int32_t seconds) const;
  // Returns whether it was there.
  bool rename(const State& own, const std::string& id) const;
  // Returns whether this call removed it.
  bool remove(const State& own, bool only_if_expired) const;
  // The ids of some that have expired.
  std::vector<std::string> expired() const;

 private:
  std::string key_of(const std::string& id) const { return name_ + "/" + id; }
  redis::Words run(std::string_view script, const State& own, redis::Words arguments = {},
                   const std::string& other_id = "") const;

  redis::Client& client_;
  const std::string name_;
};

}  // namespace cattery::sessions
