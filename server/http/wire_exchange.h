#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "server/http/connection.h"
#include "server/http/exchange.h"

namespace cattery::http {

// What an exchange is in every version of HTTP. Its connection's lock guards it.
class WireExchange : public Exchange, public std::enable_shared_from_this<WireExchange> {
 public:
  // Gives a new exchange to the server's handler. On the loop, unlocked.
  static void deliver(std::shared_ptr<WireExchange> exchange);

  const Request& request() const final { return request_; }
  const Peer& peer() const final { return connection_->peer(); }
  bool run(Pace& pace, std::function<void()> call) final;
  void begin(ResponseHead head) final;
  void set_trailers(Fields trailers) final;
  void hold(std::shared_ptr<const void> thing) final { held_.push_back(std::move(thing)); }

 protected:
  enum class Body { none, counted, open_ended };

  WireExchange(std::shared_ptr<Connection> connection, Request request);

  // Settles the response's length and `body_`. `whole_size` is the body's, if it is all at hand.
  void commit_head(std::optional<std::uint64_t> whole_size);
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
  bool head_sent_ = false;
  bool finished_ = false;

 private:
  std::vector<std::shared_ptr<const void>> held_;
};

std::uint64_t size_of(const std::vector<FilePart>& parts);

}  // namespace cattery::http
