#include "server/http/http2/session.h"

#include "server/http/error_page.h"
#include "server/http/http2/events.h"
#include "server/http/http2/exchange.h"

namespace cattery::http {
namespace {

// The most of a request's body that waits for its reader.
constexpr std::uint32_t kStreamWindow = 128 << 10;
constexpr std::int32_t kConnectionWindow = 1 << 20;

constexpr std::size_t kBatch = 64 << 10;
constexpr int kBatchesInARow = 4;  // Then the loop gets to receive, and to serve others.

// Frames that wait for a client that sends and does not read.
constexpr std::size_t kMostQueuedFrames = 10'000;

constexpr auto kForRequestsInFlight = std::chrono::seconds(1);

}  // namespace

Http2Session::Http2Session(Connection& connection) : connection_(connection) {
  nghttp2_option* option = nullptr;
  if (nghttp2_option_new(&option) != 0) throw std::bad_alloc();
  nghttp2_option_set_no_auto_window_update(option, 1);
  const int made = nghttp2_session_server_new2(&session_, Events::callbacks(), this, option);
  nghttp2_option_del(option);
  if (made != 0) throw std::bad_alloc();

  const Site& site = connection.site();
  const std::array<nghttp2_settings_entry, 4> settings{{
      {NGHTTP2_SETTINGS_MAX_CONCURRENT_STREAMS, site.options.max_streams},
      {NGHTTP2_SETTINGS_INITIAL_WINDOW_SIZE, kStreamWindow},
      {NGHTTP2_SETTINGS_MAX_HEADER_LIST_SIZE,
       static_cast<std::uint32_t>(site.options.max_header_size)},
      {NGHTTP2_SETTINGS_NO_RFC7540_PRIORITIES, 1},
  }};
  nghttp2_submit_settings(session_, 0, settings.data(), settings.size());
  nghttp2_session_set_local_window_size(session_, 0, 0, kConnectionWindow);
  idle_due_ = due_after_timeout();
}

Http2Session::~Http2Session() { nghttp2_session_del(session_); }

void Http2Session::receive(std::string_view bytes) {
  if (broken_ || ended_) return;
  const auto* data = reinterpret_cast<const std::uint8_t*>(bytes.data());
  broken_ = nghttp2_session_mem_recv(session_, data, bytes.size()) < 0 ||
            nghttp2_session_get_outbound_queue_size(session_) > kMostQueuedFrames;
}

void Http2Session::on_input(Connection::Lock&) {
  if (broken_ || connection_.client_done_sending()) return connection_.cut();
  if (connection_.site().closing) wind_down();
  send_soon();
  if (!ended_) connection_.receive_later();
}

// Each in a turn of its own, since the loop makes one call into an app in each.
void Http2Session::deliver(const std::shared_ptr<Http2Stream>& stream) {
  RequestHead head;
  std::optional<Refusal> refusal;
  if (auto result = stream->head->finish(!stream->input_ended); result.index() == 0) {
    head = std::get<RequestHead>(std::move(result));
  } else {
    refusal = std::get<Refusal>(result);
    head.request.method = stream->head->method();
  }
  head.request.stream_id = stream->id;
  stream->head.reset();
  stream->block_size = 0;
  stream->read_due = Connection::kNever;
  ++exchanges_;
  ++undelivered_;

  connection_.post([this, stream, head = std::move(head), refusal]() mutable {
    auto lock = connection_.lock();
    --undelivered_;
    const bool wanted = !stream->failure;
    lock.unlock();
    auto exchange = std::make_shared<Http2Exchange>(connection_.shared_from_this(), *this, stream,
                                                    std::move(head));
    if (refusal) return send_error(*exchange, refusal->status, refusal->reason);
    if (wanted) WireExchange::deliver(std::move(exchange));
  });
}

void Http2Session::submit_interim(Http2Stream& stream, const FieldList& fields) {
  nghttp2_submit_headers(session_, 0, stream.id, nullptr, Events::pairs(fields).data(),
                         fields.size(), nullptr);
}

void Http2Session::submit_head(Http2Stream& stream, const FieldList& fields) {
  const bool alone = stream.output_ended && stream.output.empty() && !stream.falls_short &&
                     stream.response_trailers.wire().empty();
  const nghttp2_data_provider body{{.ptr = &stream}, Events::read_output};
  if (nghttp2_submit_response(session_, stream.id, Events::pairs(fields).data(), fields.size(),
                              alone ? nullptr : &body) != 0) {
    reset(stream, Io::closed);
  }
}

void Http2Session::output_changed(Http2Stream& stream) {
  const bool owes = !stream.output.empty() || stream.output_ended;
  if (owes && stream.send_due == Connection::kNever) stream.send_due = due_after_timeout();
  nghttp2_session_resume_data(session_, stream.id);
}

void Http2Session::input_taken(Http2Stream& stream, std::size_t size) {
  stream.input.erase(0, size);
  if (!stream.input_ended) nghttp2_session_consume_stream(session_, stream.id, size);
}

void Http2Session::reset(Http2Stream& stream, Io why) {
  if (!stream.failure && streams_.contains(stream.id)) {
    nghttp2_submit_rst_stream(session_, 0, stream.id,
                              why == Io::timed_out ? NGHTTP2_CANCEL : NGHTTP2_INTERNAL_ERROR);
  }
  fail(stream, why);
}

void Http2Session::fail(Http2Stream& stream, Io why) {
  if (!stream.failure) stream.failure = why;
  stream.input = std::string();
  stream.output = Backlog();
  stream.send_due = Connection::kNever;
  wake(stream);
}

void Http2Session::wake(Http2Stream& stream) {
  if (stream.readable()) {
    stream.read_due = Connection::kNever;
    connection_.fire(stream.on_readable);
  }
  if (stream.writable()) connection_.fire(stream.on_writable);
  stream.changed.notify_all();
}

void Http2Session::await_input(Http2Stream& stream) { stream.read_due = due_after_timeout(); }

void Http2Session::exchange_ended(Http2Stream& stream) {
  --exchanges_;
  stream.abandoned = true;
  input_taken(stream, stream.input.size());
  decline_input(stream);
  send_soon();
}

// Tells a client that has all of its response to keep the rest of its request.
void Http2Session::decline_input(Http2Stream& stream) {
  if (!stream.abandoned || stream.input_ended || stream.failure) return;
  if (nghttp2_session_get_stream_local_close(session_, stream.id) != 1) return;
  nghttp2_submit_rst_stream(session_, 0, stream.id, NGHTTP2_NO_ERROR);
  fail(stream, Io::closed);
}

void Http2Session::send() {
  for (int batches = 0; !ended_ && connection_.outbox().empty(); ++batches) {
    if (batches == kBatchesInARow) return send_later();
    std::string batch;
    for (ssize_t size = 1; size > 0 && batch.size() < kBatch;) {
      const std::uint8_t* frame = nullptr;
      size = nghttp2_session_mem_send(session_, &frame);
      if (size < 0) return connection_.cut();
      batch.append(reinterpret_cast<const char*>(frame), size);
    }
    if (batch.empty()) break;
    connection_.sent(connection_.outbox().send({batch}));
  }
  if (ended_ || nghttp2_session_want_read(session_) || nghttp2_session_want_write(session_)) return;
  end();
  connection_.linger();
}

void Http2Session::send_soon() {
  if (undelivered_ > 0) return send_later();
  send();
}

void Http2Session::send_later() {
  if (std::exchange(send_posted_, true)) return;
  connection_.post([this] {
    const auto lock = connection_.lock();
    send_posted_ = false;
    send();
  });
}

// RFC 9113, section 6.8: first a notice, and the real GOAWAY a round trip later, so that no
// request that is on its way is lost.
void Http2Session::wind_down() {
  if (ended_ || std::exchange(winding_down_, true)) return;
  nghttp2_submit_shutdown_notice(session_);
  go_away_due_ = due_after(kForRequestsInFlight);
  send();  // Or the ping would overtake it.
  nghttp2_submit_ping(session_, 0, nullptr);
  send();
}

void Http2Session::go_away() {
  go_away_due_ = Connection::kNever;
  nghttp2_submit_goaway(session_, 0, nghttp2_session_get_last_proc_stream_id(session_),
                        NGHTTP2_NO_ERROR, nullptr, 0);
}

void Http2Session::end() {
  ended_ = true;
  for (const auto& [id, stream] : streams_) fail(*stream, connection_.failure());
}

void Http2Session::on_alarm() {
  const Time now = Connection::Clock::now();
  if (idle_due_ <= now) {
    idle_due_ = Connection::kNever;
    if (streams_.empty()) nghttp2_session_terminate_session(session_, NGHTTP2_NO_ERROR);
  }
  if (go_away_due_ <= now) go_away();
  alarm_ = std::min(idle_due_, go_away_due_);
  for (const auto& [id, stream] : streams_) {
    check_deadlines(*stream, now);
    alarm_ = std::min({alarm_, stream->read_due, stream->send_due});
  }
  connection_.set_alarm(alarm_);
  send();
}

Http2Session::Time Http2Session::end_of_patience() const {
  if (streams_.empty()) return idle_due_;
  Time last;
  for (const auto& [id, stream] : streams_) {
    last = std::max(last, std::min(stream->read_due, stream->send_due));
  }
  return last;
}

void Http2Session::check_deadlines(Http2Stream& stream, Time now) {
  if (stream.read_due <= now) {
    stream.read_timed_out = true;
    if (stream.head) reset(stream, Io::timed_out);
    wake(stream);
  }
  if (stream.send_due > now) return;
  if (nghttp2_session_get_stream_local_close(session_, stream.id) == 1) {
    stream.send_due = Connection::kNever;
  } else if (connection_.outbox().empty()) {
    reset(stream, Io::timed_out);
  } else {
    stream.send_due = due_after_timeout();  // It waits for the socket, which has its own deadline.
  }
}

Http2Session::Time Http2Session::due_after(std::chrono::milliseconds time) {
  const Time due = Connection::Clock::now() + time;
  if (due < alarm_) connection_.set_alarm(alarm_ = due);
  return due;
}

}  // namespace cattery::http
