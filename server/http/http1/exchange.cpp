#include "server/http/http1/exchange.h"

#include <fmt/core.h>
#include <poll.h>

#include "server/http/error_page.h"
#include "server/http/response_head.h"

namespace cattery::http {

Http1Exchange::Http1Exchange(std::shared_ptr<Connection> connection, Http1Session& session,
                             RequestHead head, bool keep_alive)
    : WireExchange(std::move(connection), std::move(head)),
      session_(session),
      keep_alive_(keep_alive) {}

Http1Exchange::~Http1Exchange() {
  if (!head_sent_) send_error(*this, 500);
  const auto lock = connection_->lock();
  break_off();
  session_.exchange_ended(keep_alive_);
}

std::optional<Io> Http1Exchange::input_status() {
  if (upgrade_ended()) return Io::closed;
  allow_body();
  return session_.input_status();
}

ReadResult Http1Exchange::read(std::span<char> into) {
  auto lock = connection_->lock();
  std::optional<Io> status;
  while (!(status = input_status())) {
    reader_waits_ = true;
    status = connection_->wait_for(lock, POLLIN, !session_.upgraded());
    reader_waits_ = false;
    if (status != Io::ok) break;
  }
  if (status != Io::ok) {
    keep_alive_ = false;
    return {*status};
  }
  const std::size_t size = session_.reader().body()->copy(into.data(), into.size());
  session_.reader().consume_body(size);
  return {Io::ok, size};
}

std::size_t Http1Exchange::available() {
  const auto lock = connection_->lock();
  if (upgrade_ended() || session_.input_status() != Io::ok) return 0;
  return session_.reader().body()->size();
}

bool Http1Exchange::readable() {
  const auto lock = connection_->lock();
  return input_status().has_value();
}

void Http1Exchange::when_readable(Callback callback) {
  const auto lock = connection_->lock();
  if (input_status()) return connection_->fire(callback);
  session_.when_readable(std::move(callback));
}

std::optional<Fields> Http1Exchange::trailers() {
  const auto lock = connection_->lock();
  RequestReader& reader = session_.reader();
  if (reader.body() != "" || !reader.body_complete()) return std::nullopt;
  return reader.trailers();
}

std::optional<Io> Http1Exchange::failure() const {
  return connection_->is_cut() ? std::optional(connection_->failure()) : std::nullopt;
}

Io Http1Exchange::send_interim(int status, const Fields& fields) {
  const std::string line = fmt::format("HTTP/1.1 {} {}\r\n", status, reason_phrase(status));
  return connection_->sent(connection_->outbox().send({line, fields.wire(), "\r\n"}));
}

bool Http1Exchange::upgrade(const Fields& fields) {
  const auto lock = connection_->lock();
  if (head_sent_ || request_.version == 10) return false;
  allow_body();  // RFC 9110, section 7.8.
  head_sent_ = true;
  keep_alive_ = false;
  body_ = Body::open_ended;
  response_ = {101, fields, std::nullopt};
  const std::string head = format_head(response_, Persistence::unstated, false);
  connection_->sent(connection_->outbox().send({head}));
  account();
  session_.upgrade();
  return true;
}

Io Http1Exchange::write(std::string_view data) {
  auto lock = connection_->lock();
  if (const std::optional<Io> over = why_over()) return *over;
  Outbox& outbox = connection_->outbox();
  Io status = put(data, false) ? Io::ok : Io::closed;
  while (status == Io::ok && !outbox.empty()) {
    status = connection_->wait_for(lock, POLLOUT);
    if (status == Io::ok && !outbox.flush()) status = Io::closed;
  }
  if (status != Io::ok) connection_->cut();
  return status;
}

Io Http1Exchange::send(std::string_view data, bool last) {
  return last ? end(put(data, true)) : connection_->sent(put(data, false));
}

Io Http1Exchange::finish(OpenFile file, std::vector<FilePart> parts) {
  const auto lock = connection_->lock();
  if (const std::optional<Io> over = why_over()) return *over;
  const std::uint64_t size = size_of(parts);
  std::string before = take_head(size);
  if (!admit(parts)) return end(false);
  if (chunked_) {
    if (size > 0) before += fmt::format("{:x}\r\n", size);
    parts.push_back({(size > 0 ? "\r\n" : "") + last_chunk(), 0, 0});
  }
  if (parts.empty()) parts.emplace_back();
  parts.front().text.insert(0, before);
  return end(connection_->outbox().send(std::move(file), std::move(parts)));
}

std::string Http1Exchange::take_head(std::optional<std::uint64_t> whole_size) {
  if (!commit_head(whole_size)) return {};
  chunked_ = body_ == Body::open_ended && request_.version == 11;
  keep_alive_ = keep_alive_ && worth_keeping_alive(whole_size.has_value());
  Persistence persistence = Persistence::close;
  if (keep_alive_) {
    persistence = request_.version == 11 ? Persistence::unstated : Persistence::keep_alive;
  }
  return format_head(response_, persistence, chunked_);
}

bool Http1Exchange::worth_keeping_alive(bool finishing) {
  const bool ends_by_closing = body_ == Body::open_ended && !chunked_;
  if (response_.close || response_.status < 200 || ends_by_closing) return false;
  if (connection_->site().closing) return false;
  RequestReader& reader = session_.reader();
  if (!reader.body()) return false;
  if (reader.body_complete()) return true;
  // A client that was never told to continue may or may not send its body.
  if (expects_continue_) return false;
  return !finishing || reader.body_outstanding().value_or(0) <= Http1Session::kMostToDiscard;
}

std::string Http1Exchange::last_chunk() const {
  return fmt::format("0\r\n{}\r\n", response_.has_trailers ? response_trailers_.wire() : "");
}

bool Http1Exchange::put(std::string_view data, bool last) {
  const std::string head = take_head(last ? std::optional(data.size()) : std::nullopt);
  Outbox& outbox = connection_->outbox();
  data = admit(data);
  if (!chunked_)
    return (last && connection_->hold_for_batch(head, data)) || outbox.send({head, data});
  const std::string ending = last ? last_chunk() : "";
  if (data.empty()) return outbox.send({head, ending});
  return outbox.send({head, fmt::format("{:x}\r\n", data.size()), data, "\r\n" + ending});
}

Io Http1Exchange::end(bool sent) {
  finished_ = true;
  if (body_left_ > 0) keep_alive_ = false;
  session_.fire_callbacks();
  const Io status = connection_->sent(sent);
  if (session_.upgraded()) {
    if (reader_waits_) connection_->stop_reading();
    connection_->linger();
  }
  return status;
}

}  // namespace cattery::http
