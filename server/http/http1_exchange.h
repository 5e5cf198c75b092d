#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "server/http/connection.h"
#include "server/http/exchange.h"

namespace cattery::http {

// An exchange in HTTP/1.1's framing. Its connection's lock guards it.
class Http1Exchange final : public Exchange, public std::enable_shared_from_this<Http1Exchange> {
 public:
  Http1Exchange(std::shared_ptr<Connection> connection, RequestHead head);
  ~Http1Exchange() override;

  const Request& request() const override { return head_.request; }
  const Peer& peer() const override { return connection_->peer(); }
  void run(Pace& pace, std::function<void()> call) override;
  ReadResult read(std::span<char> into) override;
  std::size_t available() override;
  void begin(ResponseHead head) override;
  Io write(std::string_view data) override;
  Io finish(std::string_view data) override;
  Io finish(OpenFile file, std::vector<FilePart> parts) override;
  void abort() override;
  void hold(std::shared_ptr<const void> thing) override;

 private:
  enum class Body { none, counted, chunked, until_close };

  bool over() const { return finished_ || connection_->is_cut(); }
  void allow_body();
  // The head, the first time; then nothing. `whole_size` is the body's, if it is all at hand.
  std::string take_head(std::optional<std::uint64_t> whole_size);
  bool worth_keeping_alive(bool finishing);
  bool send(std::string_view data, bool last);
  Io end(bool sent);

  std::shared_ptr<Connection> connection_;
  RequestHead head_;
  ResponseHead response_;
  std::vector<std::shared_ptr<const void>> held_;
  Body body_ = Body::none;
  std::uint64_t body_left_ = 0;  // When it is counted.
  bool head_sent_ = false;
  bool finished_ = false;
};

}  // namespace cattery::http
