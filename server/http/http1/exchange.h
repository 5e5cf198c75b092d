#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "server/http/wire_exchange.h"

namespace cattery::http {

// An exchange in HTTP/1.1's framing. Whichever thread calls it reads or writes the socket itself.
class Http1Exchange final : public WireExchange {
 public:
  Http1Exchange(std::shared_ptr<Connection> connection, Http1Session& session, RequestHead head,
                bool keep_alive);
  ~Http1Exchange() override;

  ReadResult read(std::span<char> into) override;
  std::size_t available() override;
  bool readable() override;
  void when_readable(Callback callback) override;
  std::optional<Fields> trailers() override;
  bool upgrade(const Fields& fields) override;
  Io write(std::string_view data) override;
  using WireExchange::finish;
  Io finish(OpenFile file, std::vector<FilePart> parts) override;

 private:
  std::optional<Io> failure() const override;
  bool has_backlog() const override { return !connection_->outbox().empty(); }
  void when_backlog_gone(Callback callback) override { session_.when_sent(std::move(callback)); }
  Io send_interim(int status, const Fields& fields) override;
  Io send(std::string_view data, bool last) override;
  void cut() override { connection_->cut(); }

  bool upgrade_ended() const { return finished_ && session_.upgraded(); }
  std::optional<Io> input_status();
  // The head, the first time; then nothing.
  std::string take_head(std::optional<std::uint64_t> whole_size);
  bool worth_keeping_alive(bool finishing);
  std::string last_chunk() const;
  bool put(std::string_view data, bool last);
  Io end(bool sent);

  Http1Session& session_;
  bool keep_alive_;
  bool chunked_ = false;
  bool reader_waits_ = false;
};

}  // namespace cattery::http
