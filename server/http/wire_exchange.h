#pragma once

#include <chrono>
#include <ctime>
#include <memory>
#include <optional>
#include <vector>

#include "server/http/connection.h"
#include "server/http/exchange.h"
#include "server/http/head_builder.h"

namespace cattery::http {

// What an exchange is in every version of HTTP. Its connection's lock guards it.
class WireExchange : public Exchange,
                     public Scheduler::Caller,
                     public std::enable_shared_from_this<WireExchange> {
 public:
  // Gives a new exchange to the server's handler. On the loop, unlocked.
  static void deliver(std::shared_ptr<WireExchange> exchange);

  const Request& request() const final { return request_; }
  const Peer& peer() const final { return connection_->peer(); }
  void run(Pace& pace, std::function<void()> call) final;
  void turn_away() final;
  Io inform(int status, const Fields& fields) final;
  void begin(ResponseHead head) final;
  Io write_now(std::string_view data) final;
  bool writable() final;
  void when_writable(Callback callback) final;
  Io finish(std::string_view data) final;
  using Exchange::finish;
  void set_trailers(Fields trailers) final;
  void hold(std::shared_ptr<const void> thing) final { held_.push_back(std::move(thing)); }
  void abort() final;
  void count_in(Traffic& traffic) final { traffic_ = &traffic; }
  void name_user(std::string user) final;

 protected:
  enum class Body { none, counted, open_ended };

  WireExchange(std::shared_ptr<Connection> connection, RequestHead head);
  ~WireExchange() override { account(); }

  // Everything below needs the lock.

  virtual std::optional<Io> failure() const = 0;
  virtual bool has_backlog() const = 0;
  virtual void when_backlog_gone(Callback callback) = 0;
  virtual Io send_interim(int status, const Fields& fields) = 0;
  // With the head, the first time. Never waits.
  virtual Io send(std::string_view data, bool last) = 0;
  // Shows the client that the response has failed.
  virtual void cut() = 0;

  // Cuts an unfinished response.
  void break_off();
  // Counts and logs the request, the first time.
  void account();

  // Nothing while the response can go on.
  std::optional<Io> why_over() const { return finished_ ? Io::closed : failure(); }
  // Answers "Expect: 100-continue", if that is still owed.
  void allow_body();
  // Settles the response's length and `body_`; false if that has been done. `whole_size` is the
  // body's, if it is all at hand.
  bool commit_head(std::optional<std::uint64_t> whole_size);
  // As much of `data` as the body has room for.
  std::string_view admit(std::string_view data);
  // Empties `parts` if there is no body. False if they are more than the head announced.
  bool admit(std::vector<FilePart>& parts);

  const std::shared_ptr<Connection> connection_;
  Request request_;
  ResponseHead response_;
  Fields response_trailers_;
  Body body_ = Body::none;
  std::uint64_t body_left_ = 0;  // When it is counted.
  bool expects_continue_;
  bool head_sent_ = false;
  bool finished_ = false;

 private:
  const std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
  const std::time_t began_at_ = std::time(nullptr);
  std::uint64_t body_size_ = 0;
  bool broke_off_ = false;  // The server gave up on it while the client was still there.
  bool is_accounted_ = false;
  Traffic* traffic_ = nullptr;
  std::string user_;
  std::vector<std::shared_ptr<const void>> held_;
};

}  // namespace cattery::http
