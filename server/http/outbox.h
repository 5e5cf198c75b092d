#pragma once

#include <initializer_list>
#include <string_view>
#include <vector>

#include "server/http/backlog.h"
#include "server/http/tls/stream.h"

namespace cattery::http {

// What a socket has yet to take, in order. Nothing here waits. Each call returns false once the
// socket has failed. Not for two threads at once.
class Outbox {
 public:
  explicit Outbox(int socket) : socket_(socket) {}

  // What is sent from now on goes through `tls`, unless that is null.
  void encrypt_with(TlsStream* tls) { tls_ = tls; }

  // Sends up to four pieces in one system call, and copies only what the socket leaves.
  bool send(std::initializer_list<std::string_view> pieces);
  // Keeps them for the next flush(). Only without TLS.
  void keep(std::initializer_list<std::string_view> pieces, std::size_t skipped = 0);
  // At most once before the outbox is empty again.
  bool send(OpenFile file, std::vector<FilePart> parts);
  // Tells the client, behind all that waits, that no more will come.
  bool close();
  bool flush();

  bool empty() const { return parts_.empty() && unsealed_.empty(); }

 private:
  enum class Progress { done, socket_full, failed };
  bool seal_next();
  Progress send_parts();
  Progress send_part(FilePart& part, bool last);

  int socket_;
  TlsStream* tls_ = nullptr;
  Backlog unsealed_;  // With TLS. It comes behind `parts_`.
  std::vector<FilePart> parts_;
  std::size_t text_sent_ = 0;  // Of the first part.
  OpenFile file_;
  bool closing_ = false;
};

}  // namespace cattery::http
