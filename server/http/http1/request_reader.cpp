#include "server/http/http1/request_reader.h"

#include <algorithm>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/basic_parser.hpp>
#include <boost/beast/http/error.hpp>
#include <limits>

namespace cattery::http {
namespace {

namespace beast = boost::beast;
using beast::error_code;
using Text = beast::string_view;

// An idle connection holds the least; one that fills its room is given more.
constexpr std::size_t kLeastRoom = 2 << 10;
constexpr std::size_t kMostRoom = 64 << 10;

bool has_bare_line_feed(std::string_view text) {
  const auto bare = [](char before, char c) { return c == '\n' && before != '\r'; };
  return std::ranges::adjacent_find(text, bare) != text.end();
}

// A proxy in front of us may take a folded line for a field of its own.
bool has_folded_line(std::string_view head) {
  for (std::size_t at = 0; (at = head.find('\n', at) + 1) != 0 && at < head.size();) {
    if (head[at] == ' ' || head[at] == '\t') return true;
  }
  return false;
}

// One message. Beast checks the syntax; the builder adds the rules that it leaves open.
class MessageParser final : public beast::http::basic_parser<true> {
 public:
  explicit MessageParser(std::string& body) : body_(body) {
    header_limit(std::numeric_limits<std::uint32_t>::max());
    body_limit(std::numeric_limits<std::uint64_t>::max());
  }

  std::variant<NeedMore, RequestHead, Refusal> take_head() {
    auto result = builder_.finish();
    if (const auto* refusal = std::get_if<Refusal>(&result)) return *refusal;
    auto& head = std::get<RequestHead>(result);
    head.request.chunked = chunked();
    if (const auto length = content_length()) head.request.content_length = *length;
    return std::move(head);
  }

  const Fields& trailers() const { return trailers_; }

  // Beast 1.81 fails an assertion if it is shown the start of an empty body twice.
  bool is_too_early_for(std::string_view input) const {
    return chunked() && !has_had_chunk_ && input.size() < std::string_view("0\r\n\r\n").size() &&
           input.starts_with('0');
  }

 private:
  void on_request_impl(beast::http::verb, Text method, Text target, int version,
                       error_code&) override {
    builder_.start(method, target, version);
  }

  void on_field_impl(beast::http::field, Text name, Text value, error_code&) override {
    if (!is_header_done()) return builder_.add(name, value);
    trailers_.add(name, value);
  }

  std::size_t on_body_impl(Text bytes, error_code&) override {
    body_.append(bytes);
    return bytes.size();
  }
  std::size_t on_chunk_body_impl(std::uint64_t, Text bytes, error_code& error) override {
    return on_body_impl(bytes, error);
  }

  void on_response_impl(int, Text, int, error_code&) override {}
  void on_header_impl(error_code&) override {}
  void on_body_init_impl(const boost::optional<std::uint64_t>&, error_code&) override {}
  void on_chunk_header_impl(std::uint64_t, Text, error_code&) override { has_had_chunk_ = true; }
  void on_finish_impl(error_code&) override {}

  std::string& body_;
  HeadBuilder builder_;
  Fields trailers_;
  bool has_had_chunk_ = false;
};

Refusal refusal_for(error_code error) {
  using beast::http::error::bad_content_length, beast::http::error::bad_transfer_encoding;
  if (error == bad_content_length || error == bad_transfer_encoding) return kUnclearLength;
  return {400, "The request is not valid HTTP/1.1."};
}

}  // namespace

struct RequestReader::State {
  explicit State(std::size_t limit) : max_header_size(limit) { parser.emplace(body); }

  std::string_view text() const {
    return {static_cast<const char*>(input.data().data()), input.size()};
  }

  error_code parse() {
    error_code error;
    input.consume(parser->put(input.data(), error));
    return error;
  }

  std::size_t max_header_size;
  beast::flat_buffer input;
  std::size_t room = kLeastRoom;
  std::size_t searched = 0;  // How far the input is known to hold no end of a head.
  std::optional<MessageParser> parser;
  std::string body;
  std::size_t body_consumed = 0;
  bool broken = false;
  bool raw = false;
};

RequestReader::RequestReader(std::size_t max_header_size)
    : state_(std::make_unique<State>(max_header_size)) {}

RequestReader::~RequestReader() = default;

std::span<char> RequestReader::prepare() {
  return {static_cast<char*>(state_->input.prepare(state_->room).data()), state_->room};
}

void RequestReader::commit(std::size_t size) {
  state_->input.commit(size);
  if (size == state_->room) state_->room = std::min(size * 4, kMostRoom);
}

bool RequestReader::has_input() const { return state_->input.size() > 0; }

std::string_view RequestReader::input() const { return state_->text(); }

bool RequestReader::keep_alive() const { return state_->parser->keep_alive(); }

std::variant<NeedMore, RequestHead, Refusal> RequestReader::read_head() {
  State& state = *state_;
  // Some clients end a body with a line break that they do not count.
  while (state.text().starts_with("\r\n")) state.input.consume(2);

  // Beast is given whole heads only: it would apply a limit to each piece of one.
  constexpr std::string_view kEnd = "\r\n\r\n";
  const std::string_view input = state.text().substr(0, state.max_header_size);
  const std::string_view news = input.substr(state.searched);
  if (const std::size_t end = news.find(kEnd); end != std::string_view::npos) {
    if (has_folded_line(input.substr(0, state.searched + end))) {
      return Refusal{400, "A header field is folded over several lines."};
    }
    const error_code error = state.parse();
    if (error) return refusal_for(error);
    return state.parser->take_head();
  }
  if (has_bare_line_feed(news)) return Refusal{400, "The request's lines must end with CR LF."};
  state.searched = input.size() - std::min(input.size(), kEnd.size());
  if (input.size() < state.max_header_size) return NeedMore{};
  return input.find('\n') == std::string_view::npos ? kUrlTooLong : kFieldsTooLarge;
}

std::optional<std::string_view> RequestReader::body() {
  State& state = *state_;
  if (state.raw) {
    state.body.append(state.text());
    state.input.clear();
  }
  while (!state.broken && has_input() && !body_complete()) {
    if (state.parser->is_too_early_for(state.text())) break;
    const error_code error = state.parse();
    if (!error) continue;
    // What waits here is a chunk's header or the trailers.
    state.broken =
        error != beast::http::error::need_more || state.input.size() > state.max_header_size;
    break;
  }
  if (state.broken) return std::nullopt;
  return std::string_view(state.body).substr(state.body_consumed);
}

void RequestReader::consume_body(std::size_t size) {
  state_->body_consumed += size;
  if (state_->body_consumed < state_->body.size()) return;
  state_->body.clear();
  state_->body_consumed = 0;
}

bool RequestReader::body_complete() const { return !state_->raw && state_->parser->is_done(); }

Fields RequestReader::trailers() const { return state_->parser->trailers(); }

void RequestReader::stop_parsing() { state_->raw = true; }

std::optional<std::uint64_t> RequestReader::body_outstanding() const {
  if (body_complete()) return 0;
  if (const auto remaining = state_->parser->content_length_remaining()) return *remaining;
  return std::nullopt;
}

void RequestReader::next_request() {
  State& state = *state_;
  state.parser.emplace(state.body);
  state.searched = 0;
  state.body.clear();
  state.body_consumed = 0;
  if (state.room == kLeastRoom) return;
  state.room = kLeastRoom;
  state.body.shrink_to_fit();
  state.input.shrink_to_fit();
}

}  // namespace cattery::http
