#pragma once

#include <memory>

#include "server/http/http2/session.h"
#include "server/http/wire_exchange.h"

namespace cattery::http {

// An exchange on an HTTP/2 stream. Where it has to wait, it waits for the connection's loop.
class Http2Exchange final : public WireExchange {
 public:
  Http2Exchange(std::shared_ptr<Connection> connection, Http2Session& session,
                std::shared_ptr<Http2Stream> stream, RequestHead head);
  ~Http2Exchange() override;

  ReadResult read(std::span<char> into) override;
  std::size_t available() override;
  bool readable() override;
  void when_readable(Callback callback) override;
  std::optional<Fields> trailers() override;
  bool upgrade(const Fields&) override { return false; }
  Io write(std::string_view data) override;
  Io finish(OpenFile file, std::vector<FilePart> parts) override;
  using WireExchange::finish;

 private:
  std::optional<Io> failure() const override { return stream_->failure; }
  bool has_backlog() const override { return !stream_->output.empty(); }
  void when_backlog_gone(Callback callback) override;
  Io send_interim(int status, const Fields& fields) override;
  Io send(std::string_view data, bool last) override;
  void cut() override;

  void wait_for_client(Connection::Lock& lock);
  // Passes on what has been added to the stream's output; with the head, if that is `due`.
  Io pass_on(bool head_due, bool last);
  void submit_head();
  void fire_callbacks();

  Http2Session& session_;
  const std::shared_ptr<Http2Stream> stream_;
};

}  // namespace cattery::http
