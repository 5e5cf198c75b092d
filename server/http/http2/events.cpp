#include "server/http/http2/events.h"

namespace cattery::http {
namespace {

// A head that is too large is still decoded, so that the other streams can go on; but only so far.
constexpr std::size_t kMostExcess = 128 << 10;

std::string_view text_of(const std::uint8_t* bytes, std::size_t size) {
  return {reinterpret_cast<const char*>(bytes), size};
}

std::uint8_t* bytes_of(std::string_view text) {
  return reinterpret_cast<std::uint8_t*>(const_cast<char*>(text.data()));
}

bool carries_message(const nghttp2_frame* frame) {
  return frame->hd.type == NGHTTP2_HEADERS || frame->hd.type == NGHTTP2_DATA;
}

}  // namespace

const nghttp2_session_callbacks* Http2Session::Events::callbacks() {
  static const nghttp2_session_callbacks* const all = [] {
    nghttp2_session_callbacks* made = nullptr;
    if (nghttp2_session_callbacks_new(&made) != 0) throw std::bad_alloc();
    nghttp2_session_callbacks_set_on_begin_headers_callback(made, begin_fields);
    nghttp2_session_callbacks_set_on_header_callback(made, field);
    nghttp2_session_callbacks_set_on_data_chunk_recv_callback(made, data);
    nghttp2_session_callbacks_set_on_frame_recv_callback(made, received);
    nghttp2_session_callbacks_set_on_frame_send_callback(made, sent);
    nghttp2_session_callbacks_set_on_frame_not_send_callback(made, not_sent);
    nghttp2_session_callbacks_set_on_stream_close_callback(made, closed);
    return made;
  }();
  return all;
}

std::vector<nghttp2_nv> Http2Session::Events::pairs(const FieldList& fields) {
  std::vector<nghttp2_nv> list;
  list.reserve(fields.size());
  for (const auto& [name, value] : fields) {
    list.push_back({bytes_of(name), bytes_of(value), name.size(), value.size(), 0});
  }
  return list;
}

Http2Stream* Http2Session::Events::find(void* user, std::int32_t id) {
  const auto found = self(user).streams_.find(id);
  return found == self(user).streams_.end() ? nullptr : found->second.get();
}

int Http2Session::Events::begin_fields(nghttp2_session* session, const nghttp2_frame* frame,
                                       void* user) {
  const std::int32_t id = frame->hd.stream_id;
  if (frame->headers.cat != NGHTTP2_HCAT_REQUEST) return 0;
  const Site& site = self(user).connection_.site();
  // A client that resets its streams at once could otherwise start any number of calls.
  const bool has_too_many = self(user).exchanges_ / 2 >= site.options.max_streams;
  if (has_too_many || (site.is_full() && !self(user).streams_.empty())) {
    return nghttp2_submit_rst_stream(session, 0, id, NGHTTP2_REFUSED_STREAM);
  }
  Http2Stream& stream = *(self(user).streams_[id] = std::make_shared<Http2Stream>());
  stream.id = id;
  self(user).connection_.count_streams(self(user).streams_.size());
  self(user).await_input(stream);
  // Streams take turns whatever the client prefers, so that a download holds up no other.
  const nghttp2_extpri turns{NGHTTP2_EXTPRI_DEFAULT_URGENCY, 1};
  nghttp2_session_change_extpri_stream_priority(session, id, &turns, 1);
  return 0;
}

int Http2Session::Events::field(nghttp2_session*, const nghttp2_frame* frame,
                                const std::uint8_t* name, std::size_t name_size,
                                const std::uint8_t* value, std::size_t value_size, std::uint8_t,
                                void* user) {
  Http2Stream* const stream = find(user, frame->hd.stream_id);
  if (!stream) return 0;
  const std::size_t limit = self(user).connection_.site().options.max_header_size;
  stream->block_size += name_size + value_size + std::string_view(": \r\n").size();
  if (stream->block_size > limit + kMostExcess) return NGHTTP2_ERR_CALLBACK_FAILURE;

  const bool fits = stream->block_size <= limit;
  if (!stream->head) {
    if (!fits) return NGHTTP2_ERR_TEMPORAL_CALLBACK_FAILURE;
    stream->trailers.add(text_of(name, name_size), text_of(value, value_size));
  } else if (fits) {
    stream->head->add(text_of(name, name_size), text_of(value, value_size));
  } else {
    stream->head->refuse(text_of(name, name_size) == ":path" ? kUrlTooLong : kFieldsTooLarge);
  }
  return 0;
}

int Http2Session::Events::data(nghttp2_session* session, std::uint8_t, std::int32_t id,
                               const std::uint8_t* bytes, std::size_t size, void* user) {
  // Only the stream's window waits for the reader, so that a slow one holds up no other.
  nghttp2_session_consume_connection(session, size);
  Http2Stream* const stream = find(user, id);
  if (!stream || stream->failure) return 0;
  if (stream->abandoned) return nghttp2_session_consume_stream(session, id, size);
  stream->input.append(text_of(bytes, size));
  self(user).wake(*stream);
  return 0;
}

int Http2Session::Events::received(nghttp2_session*, const nghttp2_frame* frame, void* user) {
  Http2Session& session = self(user);
  const bool answers_ping = frame->hd.type == NGHTTP2_PING && (frame->hd.flags & NGHTTP2_FLAG_ACK);
  if (answers_ping && session.go_away_due_ != Connection::kNever) session.go_away();

  const auto found = session.streams_.find(frame->hd.stream_id);
  if (!carries_message(frame) || found == session.streams_.end()) return 0;
  Http2Stream& stream = *found->second;
  if (frame->hd.flags & NGHTTP2_FLAG_END_STREAM) stream.input_ended = true;
  if (stream.head) session.deliver(found->second);
  session.wake(stream);
  return 0;
}

ssize_t Http2Session::Events::read_output(nghttp2_session* session, std::int32_t id,
                                          std::uint8_t* into, std::size_t room,
                                          std::uint32_t* flags, nghttp2_data_source* source,
                                          void* user) {
  Http2Stream& stream = *static_cast<Http2Stream*>(source->ptr);
  if (stream.failure) return NGHTTP2_ERR_DEFERRED;
  const std::optional<std::size_t> size = stream.output.take({reinterpret_cast<char*>(into), room});
  if (!size || (size == 0 && stream.falls_short)) return NGHTTP2_ERR_TEMPORAL_CALLBACK_FAILURE;
  const bool ends = stream.output.empty() && stream.output_ended && !stream.falls_short;
  const bool more = !stream.output.empty() || stream.falls_short;
  stream.send_due = more ? self(user).due_after_timeout() : Connection::kNever;
  self(user).wake(stream);
  if (!ends) return size == 0 ? ssize_t{NGHTTP2_ERR_DEFERRED} : static_cast<ssize_t>(*size);

  *flags |= NGHTTP2_DATA_FLAG_EOF;
  FieldList trailers;
  add_for_http2(trailers, stream.response_trailers);
  if (!trailers.empty()) {
    *flags |= NGHTTP2_DATA_FLAG_NO_END_STREAM;
    nghttp2_submit_trailer(session, id, pairs(trailers).data(), trailers.size());
  }
  return static_cast<ssize_t>(*size);
}

int Http2Session::Events::sent(nghttp2_session*, const nghttp2_frame* frame, void* user) {
  if (!carries_message(frame) || !(frame->hd.flags & NGHTTP2_FLAG_END_STREAM)) return 0;
  if (Http2Stream* const stream = find(user, frame->hd.stream_id)) {
    self(user).decline_input(*stream);
  }
  return 0;
}

// Such as a head that is too large to send. The client would wait for it for ever.
int Http2Session::Events::not_sent(nghttp2_session*, const nghttp2_frame* frame, int, void* user) {
  Http2Stream* const stream = find(user, frame->hd.stream_id);
  if (stream && frame->hd.type == NGHTTP2_HEADERS) self(user).reset(*stream, Io::closed);
  return 0;
}

int Http2Session::Events::closed(nghttp2_session*, std::int32_t id, std::uint32_t error,
                                 void* user) {
  Http2Session& session = self(user);
  Http2Stream* const stream = find(user, id);
  if (!stream) return 0;
  const bool complete = stream->input_ended && stream->output_ended && stream->output.empty();
  if (error != NGHTTP2_NO_ERROR || !complete) session.fail(*stream, Io::closed);
  session.streams_.erase(id);
  session.connection_.count_streams(session.streams_.size());
  if (session.streams_.empty()) session.idle_due_ = session.due_after_timeout();
  return 0;
}

}  // namespace cattery::http
