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
  Http1Exchange(std::shared_ptr<Connection> connection, Http1Session& session, RequestHead head);
  ~Http1Exchange() override;

  ReadResult read(std::span<char> into) override;
  std::size_t available() override;
  bool readable() override;
  void when_readable(Callback callback) override;
  std::optional<Fields> trailers() override;
  Io inform(int status, const Fields& fields) override;
  bool upgrade(const Fields& fields) override;
  Io write(std::string_view data) override;
  Io write_now(std::string_view data) override;
  bool writable() override;
  void when_writable(Callback callback) override;
  Io finish(std::string_view data) override;
  Io finish(OpenFile file, std::vector<FilePart> parts) override;
  void abort() override;

 private:
  bool over() const { return finished_ || connection_->is_cut(); }
  Io why_over() const { return finished_ ? Io::closed : connection_->failure(); }
  bool upgrade_ended() const { return finished_ && session_.upgraded(); }
  std::optional<Io> input_status();
  Io send_interim(int status, const Fields& fields);
  // The head, the first time; then nothing.
  std::string take_head(std::optional<std::uint64_t> whole_size);
  bool worth_keeping_alive(bool finishing);
  std::string last_chunk() const;
  bool send(std::string_view data, bool last);
  Io end(bool sent);

  Http1Session& session_;
  bool keep_alive_;
  bool expects_continue_;
  bool chunked_ = false;
  bool reader_waits_ = false;
};

}  // namespace cattery::http
