#include "server/http/outbox.h"

#include <sys/sendfile.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cerrno>

namespace cattery::http {

bool Outbox::send(std::initializer_list<std::string_view> pieces) {
  if (tls_) {
    for (const std::string_view piece : pieces) unsealed_.add(piece);
    return flush();
  }
  std::size_t sent = 0;
  if (empty()) {
    std::array<iovec, 4> vectors{};
    msghdr message{};
    message.msg_iov = vectors.data();
    for (const std::string_view piece : pieces) {
      if (piece.empty()) continue;
      vectors.at(message.msg_iovlen++) = {const_cast<char*>(piece.data()), piece.size()};
    }
    if (message.msg_iovlen == 0) return true;
    const ssize_t result = ::sendmsg(socket_, &message, MSG_NOSIGNAL);
    if (result < 0 && errno != EAGAIN) return false;
    sent = std::max<ssize_t>(result, 0);
  }
  keep(pieces, sent);
  return true;
}

void Outbox::keep(std::initializer_list<std::string_view> pieces, std::size_t skipped) {
  std::size_t size = 0;
  for (const std::string_view piece : pieces) size += piece.size();
  if (size == skipped) return;
  std::string& left = parts_.emplace_back().text;
  left.reserve(size - skipped);
  for (const std::string_view piece : pieces) {
    const std::size_t taken = std::min(skipped, piece.size());
    left.append(piece.substr(taken));
    skipped -= taken;
  }
}

bool Outbox::send(OpenFile file, std::vector<FilePart> parts) {
  if (tls_) {
    unsealed_.add(std::move(file), std::move(parts));
    return flush();
  }
  file_ = std::move(file);
  std::ranges::move(parts, std::back_inserter(parts_));
  return flush();
}

bool Outbox::close() {
  closing_ = true;
  return flush();
}

bool Outbox::flush() {
  // Encrypting a large file for a quick client would otherwise keep the loop to itself.
  constexpr int kRoundsInARow = 8;
  for (int round = 0; round < kRoundsInARow; ++round) {
    if (tls_ && parts_.empty() && !seal_next()) return false;
    if (parts_.empty()) break;
    const Progress progress = send_parts();
    if (progress != Progress::done) return progress == Progress::socket_full;
  }
  if (empty() && std::exchange(closing_, false)) ::shutdown(socket_, SHUT_WR);
  return true;
}

bool Outbox::seal_next() {
  constexpr int kRecordsAtOnce = 4;
  std::array<char, 16 << 10> record;
  for (int i = 0; i < kRecordsAtOnce && !unsealed_.empty(); ++i) {
    const std::optional<std::size_t> size = unsealed_.take(record);
    if (!size || !tls_->write({record.data(), *size})) return false;
  }
  if (closing_ && unsealed_.empty()) tls_->close();
  std::string sealed = tls_->take_output();
  if (!sealed.empty()) parts_.push_back({std::move(sealed), 0, 0});
  return true;
}

Outbox::Progress Outbox::send_parts() {
  while (!parts_.empty()) {
    const Progress progress = send_part(parts_.front(), parts_.size() == 1);
    if (progress != Progress::done) return progress;
    parts_.erase(parts_.begin());
    text_sent_ = 0;
  }
  file_ = OpenFile();
  return Progress::done;
}

Outbox::Progress Outbox::send_part(FilePart& part, bool last) {
  const auto stopped = [] { return errno == EAGAIN ? Progress::socket_full : Progress::failed; };
  while (text_sent_ < part.text.size()) {
    const int flags = MSG_NOSIGNAL | (last && part.length == 0 ? 0 : MSG_MORE);
    const ssize_t sent =
        ::send(socket_, part.text.data() + text_sent_, part.text.size() - text_sent_, flags);
    if (sent < 0) return stopped();
    text_sent_ += sent;
  }
  while (part.length > 0) {
    auto offset = static_cast<off_t>(part.offset);
    const ssize_t sent = ::sendfile(socket_, file_.get(), &offset, part.length);
    if (sent < 0) return stopped();
    if (sent == 0) return Progress::failed;  // The file has shrunk.
    part.offset += sent;
    part.length -= sent;
  }
  return Progress::done;
}

}  // namespace cattery::http
