#include "server/sessions/redis_store.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "server/log/log.h"

namespace cattery::sessions {
namespace {

constexpr std::string_view kStoreFormat = "1";
constexpr int kMostExpiredAtOnce = 10'000;

// What every script begins with. Redis itself drops a session an hour after its end, in case no
// server runs the app by then.
constexpr std::string_view kPrelude = R"lua(
local session, index, id, now, known = KEYS[1], KEYS[2], ARGV[1], tonumber(ARGV[2]), ARGV[3]
local stamp = redis.call('HGET', session, 'stamp')
local function number(field) return tonumber(redis.call('HGET', session, field)) end
local function due()
  local seconds = number('max_idle_seconds')
  return seconds > 0 and number('idle_since') + 1000 * seconds or math.huge
end
local function schedule()
  local at = due()
  if at == math.huge then
    redis.call('PERSIST', session)
    return redis.call('ZREM', index, id)
  end
  local life = math.max(at - now, 0) + 3600000
  redis.call('ZADD', index, at, id)
  redis.call('PEXPIRE', session, life)
  if redis.call('PTTL', index) < life then redis.call('PEXPIRE', index, life) end
end
local function touch(lease)
  local seconds = math.max(number('max_idle_seconds'), 0)
  redis.call('HSET', session, 'idle_since', now + math.max(lease - 1000 * seconds, 0))
  schedule()
end
local function stored()
  if stamp ~= known then return redis.call('HGETALL', session) end
  local fields = {}
  for _, name in ipairs{'format', 'stamp', 'created', 'accessed', 'idle_since', 'max_idle_seconds'} do
    fields[#fields + 1] = {name, redis.call('HGET', session, name)}
  end
  return fields
end
)lua";

// The start of those that need the session to be there.
constexpr std::string_view kUnlessGone = R"lua(
if not stamp then
  redis.call('ZREM', index, id)
  return {}
end
)lua";

std::string if_stored(std::string_view script) { return std::string(kUnlessGone).append(script); }

void add_field(redis::Words& fields, std::string name, std::string value) {
  fields.push_back(std::move(name));
  fields.push_back(std::move(value));
}

redis::Words fields_of(const State& state) {
  redis::Words fields{"format",           std::string(kStoreFormat),
                      "created",          std::to_string(state.created),
                      "accessed",         std::to_string(state.accessed),
                      "idle_since",       std::to_string(state.idle_since),
                      "max_idle_seconds", std::to_string(state.max_idle_seconds)};
  std::map<const std::string*, std::string> bundles;
  for (const auto& [name, value] : state.attributes) {
    add_field(fields, "value:" + name, value.bytes);
    if (!value.bundle) continue;
    const auto [bundle, is_new] =
        bundles.emplace(value.bundle.get(), std::to_string(bundles.size()));
    if (is_new) add_field(fields, "bundle:" + bundle->second, *value.bundle);
    add_field(fields, "in:" + name, bundle->second);
  }
  return fields;
}

State state_in(const std::string& id, std::map<std::string, std::string> fields) {
  State state{id,
              std::stoll(fields.at("created")),
              std::stoll(fields.at("accessed")),
              std::stoll(fields.at("idle_since")),
              std::stoi(fields.at("max_idle_seconds")),
              {},
              fields.at("stamp")};
  std::map<std::string, std::shared_ptr<const std::string>> bundles;
  // By name, so the bundles come first.
  for (auto& [field, value] : fields) {
    const std::string name = field.substr(field.find(':') + 1);
    if (field.starts_with("bundle:")) {
      bundles[name] = std::make_shared<const std::string>(std::move(value));
    } else if (field.starts_with("in:")) {
      state.attributes[name].bundle = bundles.at(value);
    } else if (field.starts_with("value:")) {
      state.attributes[name].bytes = std::move(value);
    }
  }
  return state;
}

RedisStore::Stored stored_in(const std::string& id, redis::Words answer) {
  if (answer.empty()) return std::nullopt;
  std::map<std::string, std::string> fields;
  for (std::size_t i = 1; i < answer.size(); i += 2) fields[answer[i - 1]] = std::move(answer[i]);
  std::string problem =
      fmt::format("is in format \"{}\", and this release of Cattery reads format {}",
                  fields["format"], kStoreFormat);
  try {
    if (fields["format"] == kStoreFormat) return state_in(id, std::move(fields));
  } catch (const std::logic_error&) {
    problem = "is damaged";
  }
  static std::once_flag once;
  std::call_once(once,
                 [&] { log::error("A session in Redis {}. Its requests get 503.", problem); });
  throw redis::Unavailable(problem);
}

}  // namespace

redis::Words RedisStore::run(std::string_view script, const State& own, redis::Words arguments,
                             const std::string& other_id) const {
  redis::Words command{"EVAL",   std::string(kPrelude).append(script),
                       "3",      key_of(own.id),
                       name_,    key_of(other_id),
                       own.id,   std::to_string(now_millis()),
                       own.stamp};
  std::ranges::move(arguments, std::back_inserter(command));
  return client_.call(command);
}

RedisStore::Stored RedisStore::load(const State& own) const {
  return stored_in(own.id, run(if_stored("return stored()"), own));
}

RedisStore::Stored RedisStore::enter(const State& own) const {
  constexpr std::string_view kScript = R"lua(
    local before = stored()
    if due() > now then
      redis.call('HSET', session, 'accessed', now)
      touch(tonumber(ARGV[4]))
    end
    return before)lua";
  return stored_in(own.id, run(if_stored(kScript), own, {std::to_string(kLeaseMillis)}));
}

RedisStore::Stored RedisStore::touch(const State& own, bool is_in_use) const {
  return stored_in(own.id, run(if_stored("touch(tonumber(ARGV[4])) return stored()"), own,
                               {std::to_string(is_in_use ? kLeaseMillis : 0)}));
}

// The times of a session that is there already are the stored ones.
RedisStore::Stored RedisStore::save(const State& next, const std::string& expected) const {
  constexpr std::string_view kScript = R"lua(
    if (stamp or '') ~= ARGV[4] then return redis.call('HGETALL', session) end
    redis.call('HSET', session, 'stamp', known)
    for _, field in ipairs(redis.call('HKEYS', session)) do
      if string.find(field, ':', 1, true) then redis.call('HDEL', session, field) end
    end
    for i = 5, #ARGV, 2 do redis.call('HSETNX', session, ARGV[i], ARGV[i + 1]) end
    schedule()
    stamp = known
    return stored())lua";
  redis::Words arguments = fields_of(next);
  arguments.insert(arguments.begin(), expected);
  return stored_in(next.id, run(kScript, next, std::move(arguments)));
}

RedisStore::Stored RedisStore::set_max_idle(const State& own, std::int32_t seconds) const {
  constexpr std::string_view kScript = R"lua(
    redis.call('HSET', session, 'max_idle_seconds', ARGV[4])
    touch(tonumber(ARGV[5]))
    return stored())lua";
  return stored_in(own.id, run(if_stored(kScript), own,
                               {std::to_string(seconds), std::to_string(kLeaseMillis)}));
}

bool RedisStore::rename(const State& own, const std::string& id) const {
  constexpr std::string_view kScript = R"lua(
    redis.call('RENAME', session, KEYS[3])
    redis.call('ZREM', index, id)
    session, id = KEYS[3], ARGV[4]
    schedule()
    return 1)lua";
  return !run(if_stored(kScript), own, {id}, id).empty();
}

bool RedisStore::remove(const State& own, bool only_if_expired) const {
  constexpr std::string_view kScript = R"lua(
    if ARGV[4] == 'if expired' and due() > now then return {} end
    redis.call('ZREM', index, id)
    return redis.call('DEL', session))lua";
  return !run(if_stored(kScript), own, {only_if_expired ? "if expired" : "now"}).empty();
}

std::vector<std::string> RedisStore::expired() const {
  return client_.call({"ZRANGEBYSCORE", name_, "-inf", std::to_string(now_millis()), "LIMIT", "0",
                       std::to_string(kMostExpiredAtOnce)});
}

}  // namespace cattery::sessions
