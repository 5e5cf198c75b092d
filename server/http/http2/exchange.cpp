#include "server/http/http2/exchange.h"

#include "server/http/error_page.h"
#include "server/http/response_head.h"

namespace cattery::http {

Http2Exchange::Http2Exchange(std::shared_ptr<Connection> connection, Http2Session& session,
                             std::shared_ptr<Http2Stream> stream, RequestHead head)
    : WireExchange(std::move(connection), std::move(head)),
      session_(session),
      stream_(std::move(stream)) {}

Http2Exchange::~Http2Exchange() {
  if (!head_sent_) send_error(*this, 500);
  const auto lock = connection_->lock();
  break_off();
  fire_callbacks();
  session_.exchange_ended(*stream_);
}

ReadResult Http2Exchange::read(std::span<char> into) {
  auto lock = connection_->lock();
  allow_body();
  while (!stream_->readable()) {
    if (stream_->read_due == Connection::kNever) session_.await_input(*stream_);
    wait_for_client(lock);
  }
  if (stream_->failure) return {*stream_->failure};
  if (stream_->read_timed_out) return {Io::timed_out};
  const std::size_t size = stream_->input.copy(into.data(), into.size());
  session_.input_taken(*stream_, size);
  session_.send();
  return {Io::ok, size};
}

std::size_t Http2Exchange::available() {
  const auto lock = connection_->lock();
  return stream_->input.size();
}

bool Http2Exchange::readable() {
  const auto lock = connection_->lock();
  allow_body();
  return stream_->readable();
}

void Http2Exchange::when_readable(Callback callback) {
  const auto lock = connection_->lock();
  allow_body();
  if (stream_->readable()) return connection_->fire(callback);
  connection_->fire(stream_->on_readable);
  stream_->on_readable = std::move(callback);
  session_.await_input(*stream_);
}

std::optional<Fields> Http2Exchange::trailers() {
  const auto lock = connection_->lock();
  if (!stream_->input_ended || !stream_->input.empty()) return std::nullopt;
  return stream_->trailers;
}

Io Http2Exchange::send_interim(int status, const Fields& fields) {
  const std::string code = std::to_string(status);
  FieldList list{{":status", code}};
  add_for_http2(list, fields);
  session_.submit_interim(*stream_, list);
  session_.send();
  return stream_->failure.value_or(Io::ok);
}

Io Http2Exchange::write(std::string_view data) {
  auto lock = connection_->lock();
  if (const std::optional<Io> over = why_over()) return *over;
  send(data, false);
  while (!stream_->writable()) wait_for_client(lock);
  return stream_->failure.value_or(Io::ok);
}

void Http2Exchange::wait_for_client(Connection::Lock& lock) {
  const Scheduler::ClientWait wait(connection_->site().scheduler, [this] {
    connection_->post([&connection = *connection_, &session = session_, stream = stream_] {
      const auto locked = connection.lock();
      session.reset(*stream, Io::timed_out);
      session.send();
    });
  });
  stream_->changed.wait(lock);
}

void Http2Exchange::when_backlog_gone(Callback callback) {
  connection_->fire(stream_->on_writable);
  stream_->on_writable = std::move(callback);
}

Io Http2Exchange::send(std::string_view data, bool last) {
  const bool head_due = commit_head(last ? std::optional(data.size()) : std::nullopt);
  stream_->output.add(admit(data));
  return pass_on(head_due, last);
}

Io Http2Exchange::finish(OpenFile file, std::vector<FilePart> parts) {
  const auto lock = connection_->lock();
  if (const std::optional<Io> over = why_over()) return *over;
  const bool head_due = commit_head(size_of(parts));
  if (admit(parts)) {
    stream_->output.add(std::move(file), std::move(parts));
  } else {
    session_.reset(*stream_, Io::closed);
  }
  return pass_on(head_due, true);
}

Io Http2Exchange::pass_on(bool head_due, bool last) {
  if (response_.status < 200) session_.reset(*stream_, Io::closed);  // It cannot end a stream.
  if (last) {
    finished_ = true;
    fire_callbacks();
    stream_->falls_short = body_left_ > 0;
    if (response_.has_trailers && body_ != Body::none) {
      stream_->response_trailers = std::move(response_trailers_);
    }
  }
  // As in HTTP/1.1, a client that has all that was announced need not wait for finish().
  stream_->output_ended = last || (body_ != Body::open_ended && body_left_ == 0);
  if (!stream_->failure) {
    if (head_due) submit_head();
    session_.output_changed(*stream_);
  }
  if (last) {
    session_.send_soon();
  } else {
    session_.send();
  }
  return stream_->failure.value_or(Io::ok);
}

void Http2Exchange::submit_head() {
  const std::string status = std::to_string(response_.status);
  const std::string length = std::to_string(response_.content_length.value_or(0));
  FieldList list;
  list.reserve(16);
  list.emplace_back(":status", status);
  add_for_http2(list, response_.fields);
  if (!response_.fields.find("Date")) list.emplace_back("date", current_date());
  if (response_.content_length) list.emplace_back("content-length", length);
  session_.submit_head(*stream_, list);
}

void Http2Exchange::cut() {
  session_.reset(*stream_, Io::closed);
  session_.send();
}

void Http2Exchange::fire_callbacks() {
  connection_->fire(stream_->on_readable);
  connection_->fire(stream_->on_writable);
}

}  // namespace cattery::http
