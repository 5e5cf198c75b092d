#include "server/http/http1_exchange.h"

#include <fmt/core.h>
#include <poll.h>

#include "server/http/error_page.h"
#include "server/http/response_head.h"

namespace cattery::http {

Http1Exchange::Http1Exchange(std::shared_ptr<Connection> connection, RequestHead head)
    : connection_(std::move(connection)), head_(std::move(head)) {}

Http1Exchange::~Http1Exchange() {
  if (!head_sent_) send_error(*this, 500);
  const auto lock = connection_->lock();
  if (!finished_) connection_->cut();
  connection_->exchange_ended(head_.keep_alive);
}

void Http1Exchange::run(Pace& pace, std::function<void()> call) {
  if (connection_->site().scheduler.run({&pace, std::move(call), shared_from_this()})) return;
  Fields fields;
  fields.add("Retry-After", "1");
  send_error(*this, 503, "The server has more requests than it can take.", std::move(fields));
}

ReadResult Http1Exchange::read(std::span<char> into) {
  auto lock = connection_->lock();
  RequestReader& reader = connection_->reader();
  allow_body();
  while (!connection_->is_cut()) {
    const std::optional<std::string_view> body = reader.body();
    if (!body) return {Io::malformed};
    if (!body->empty() || reader.body_complete()) {
      const std::size_t size = body->copy(into.data(), into.size());
      reader.consume_body(size);
      return {Io::ok, size};
    }
    if (connection_->receive_now()) continue;
    const Io waited =
        connection_->client_done_sending() ? Io::closed : connection_->wait_for(lock, POLLIN);
    if (waited == Io::ok) continue;
    head_.keep_alive = false;
    return {waited};
  }
  return {Io::closed};
}

std::size_t Http1Exchange::available() {
  const auto lock = connection_->lock();
  RequestReader& reader = connection_->reader();
  const auto at_hand = [&] { return reader.body().value_or("").size(); };
  if (at_hand() == 0 && reader.body() && !reader.body_complete()) connection_->receive_now();
  return at_hand();
}

void Http1Exchange::allow_body() {
  if (head_sent_ || !std::exchange(head_.expects_continue, false)) return;
  if (!connection_->outbox().send({"HTTP/1.1 100 Continue\r\n\r\n"})) connection_->cut();
  connection_->flush_later();
}

void Http1Exchange::begin(ResponseHead head) {
  const auto lock = connection_->lock();
  if (!head_sent_) response_ = std::move(head);
}

Io Http1Exchange::write(std::string_view data) {
  auto lock = connection_->lock();
  if (over()) return Io::closed;
  Outbox& outbox = connection_->outbox();
  Io status = send(data, false) ? Io::ok : Io::closed;
  while (status == Io::ok && !outbox.empty()) {
    status = connection_->wait_for(lock, POLLOUT);
    if (status == Io::ok && !outbox.flush()) status = Io::closed;
  }
  if (status != Io::ok) connection_->cut();
  return status;
}

Io Http1Exchange::finish(std::string_view data) {
  const auto lock = connection_->lock();
  return over() ? Io::closed : end(send(data, true));
}

Io Http1Exchange::finish(OpenFile file, std::vector<FilePart> parts) {
  const auto lock = connection_->lock();
  if (over()) return Io::closed;
  std::uint64_t size = 0;
  for (const FilePart& part : parts) size += part.text.size() + part.length;

  std::string before = take_head(size);
  if (body_ == Body::none) parts.clear();
  if (body_ == Body::counted) {
    if (size > body_left_) return end(false);
    body_left_ -= size;
  }
  if (body_ == Body::chunked) {
    if (size > 0) before += fmt::format("{:x}\r\n", size);
    parts.push_back({size > 0 ? "\r\n0\r\n\r\n" : "0\r\n\r\n", 0, 0});
  }
  if (parts.empty()) parts.emplace_back();
  parts.front().text.insert(0, before);
  return end(connection_->outbox().send(std::move(file), std::move(parts)));
}

void Http1Exchange::abort() {
  const auto lock = connection_->lock();
  if (!finished_) connection_->cut();
}

void Http1Exchange::hold(std::shared_ptr<const void> thing) { held_.push_back(std::move(thing)); }

std::string Http1Exchange::take_head(std::optional<std::uint64_t> whole_size) {
  if (std::exchange(head_sent_, true)) return {};
  const bool to_head = head_.request.method == "HEAD";
  std::optional<std::uint64_t>& length = response_.content_length;
  // An empty answer to HEAD says nothing about the size of the answer to GET.
  if (!length && !(to_head && whole_size == 0)) length = whole_size;

  if (response_.status < 200 || response_.status == 204 || response_.status == 304) {
    length.reset();
  } else if (response_.status == 205) {
    length = 0;
  } else if (length && !to_head) {
    body_ = Body::counted;
    body_left_ = *length;
  } else if (!to_head) {
    body_ = head_.request.version == 11 ? Body::chunked : Body::until_close;
  }

  head_.keep_alive = head_.keep_alive && worth_keeping_alive(whole_size.has_value());
  Persistence persistence = Persistence::close;
  if (head_.keep_alive) {
    persistence = head_.request.version == 11 ? Persistence::unstated : Persistence::keep_alive;
  }
  return format_head(response_, persistence, body_ == Body::chunked);
}

bool Http1Exchange::worth_keeping_alive(bool finishing) {
  if (response_.close || response_.status < 200 || body_ == Body::until_close) return false;
  if (connection_->site().closing) return false;
  RequestReader& reader = connection_->reader();
  if (!reader.body()) return false;
  if (reader.body_complete()) return true;
  // A client that was never told to continue may or may not send its body.
  if (head_.expects_continue) return false;
  return !finishing || reader.body_outstanding().value_or(0) <= Connection::kMostToDiscard;
}

bool Http1Exchange::send(std::string_view data, bool last) {
  const std::string head = take_head(last ? std::optional(data.size()) : std::nullopt);
  Outbox& outbox = connection_->outbox();
  if (body_ == Body::none) data = {};
  if (body_ == Body::counted) {
    data = data.substr(0, body_left_);
    body_left_ -= data.size();
  }
  if (body_ != Body::chunked) return outbox.send({head, data});
  if (data.empty()) return outbox.send({head, last ? "0\r\n\r\n" : ""});
  return outbox.send(
      {head, fmt::format("{:x}\r\n", data.size()), data, last ? "\r\n0\r\n\r\n" : "\r\n"});
}

Io Http1Exchange::end(bool sent) {
  finished_ = true;
  if (body_left_ > 0) head_.keep_alive = false;
  if (!sent) connection_->cut();
  connection_->flush_later();
  return sent ? Io::ok : Io::closed;
}

}  // namespace cattery::http
