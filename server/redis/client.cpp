#include "server/redis/client.h"

#include <fcntl.h>
#include <hiredis/hiredis.h>

#include <cerrno>
#include <utility>

#include "server/log/log.h"

namespace cattery::redis {
namespace {

constexpr auto kPauseAfterSilence = std::chrono::milliseconds(500);
constexpr auto kBetweenReports = std::chrono::seconds(10);
constexpr std::size_t kMostIdle = 64;

struct Refused : Unavailable {
  using Unavailable::Unavailable;
};

struct Closed : Unavailable {
  using Unavailable::Unavailable;
};

void flatten(const redisReply& reply, Words& words) {
  if (reply.type == REDIS_REPLY_ERROR) throw Refused(std::string(reply.str, reply.len));
  if (reply.type == REDIS_REPLY_INTEGER) words.push_back(std::to_string(reply.integer));
  if (reply.str) words.emplace_back(reply.str, reply.len);
  for (std::size_t i = 0; i < reply.elements; ++i) flatten(*reply.element[i], words);
}

Words ask(redisContext& connection, const Words& command) {
  std::vector<const char*> texts;
  std::vector<std::size_t> sizes;
  for (const std::string& word : command) {
    texts.push_back(word.data());
    sizes.push_back(word.size());
  }
  const std::unique_ptr<void, void (*)(void*)> reply(
      redisCommandArgv(&connection, static_cast<int>(texts.size()), texts.data(), sizes.data()),
      freeReplyObject);
  if (!reply) {
    if (connection.err == REDIS_ERR_EOF || errno == ECONNRESET || errno == EPIPE) {
      throw Closed(connection.errstr);
    }
    throw Unavailable(errno == EAGAIN ? "no answer within sessions.timeout" : connection.errstr);
  }
  Words words;
  flatten(*static_cast<const redisReply*>(reply.get()), words);
  return words;
}

}  // namespace

Client::Client(config::Redis address, std::chrono::milliseconds timeout)
    : address_(std::move(address)), timeout_(timeout) {}

Words Client::call(const Words& command) {
  Connection connection = take_idle();
  try {
    Words answer;
    try {
      answer = connection ? ask(*connection, command) : call_anew(connection, command);
    } catch (const Closed&) {
      // Redis closes a connection that is idle for long, and all of them when it restarts.
      answer = call_anew(connection, command);
    }
    note_success(std::move(connection));
    return answer;
  } catch (const Unavailable& failure) {
    note_failure(failure.what(), dynamic_cast<const Refused*>(&failure) == nullptr);
    throw;
  }
}

Client::Connection Client::take_idle() {
  const std::lock_guard lock(mutex_);
  if (is_silent_) {
    if (Clock::now() < next_try_) throw Unavailable("it has just failed to answer");
    next_try_ = Clock::now() + timeout_;
  }
  if (idle_.empty()) return nullptr;
  Connection connection = std::move(idle_.back());
  idle_.pop_back();
  return connection;
}

Client::Connection Client::connect() const {
  const timeval limit{timeout_.count() / 1000, timeout_.count() % 1000 * 1000};
  Connection connection(redisConnectWithTimeout(address_.host.c_str(), address_.port, limit),
                        redisFree);
  if (!connection) throw std::bad_alloc();
  if (connection->err != 0 || redisSetTimeout(connection.get(), limit) != REDIS_OK) {
    throw Unavailable(connection->errstr);
  }
  ::fcntl(connection->fd, F_SETFD, FD_CLOEXEC);
  return connection;
}

Words Client::call_anew(Connection& connection, const Words& command) const {
  connection = connect();
  if (!address_.username.empty()) {
    ask(*connection, {"AUTH", address_.username, address_.password});
  } else if (!address_.password.empty()) {
    ask(*connection, {"AUTH", address_.password});
  }
  if (address_.database != 0) ask(*connection, {"SELECT", std::to_string(address_.database)});
  return ask(*connection, command);
}

void Client::note_success(Connection connection) {
  const std::lock_guard lock(mutex_);
  if (idle_.size() < kMostIdle) idle_.push_back(std::move(connection));
  is_failing_ = is_silent_ = false;
  if (std::exchange(owes_all_clear_, false)) {
    log::info("Redis at {}:{} works again.", address_.host, address_.port);
  }
}

// The other connections go too: after a failover, the name leads to another server.
void Client::note_failure(const std::string& cause, bool was_silent) {
  const std::lock_guard lock(mutex_);
  idle_.clear();
  is_failing_ = true;
  is_silent_ = was_silent;
  next_try_ = Clock::now() + kPauseAfterSilence;
  if (owes_all_clear_ || Clock::now() < next_report_) return;
  owes_all_clear_ = true;
  next_report_ = Clock::now() + kBetweenReports;
  log::error("Redis at {}:{} fails: {}\nRequests that need a session get 503 until it works.",
             address_.host, address_.port, cause);
}

}  // namespace cattery::redis
