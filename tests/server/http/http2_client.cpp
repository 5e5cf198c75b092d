#include "tests/server/http/http2_client.h"

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <stdexcept>

namespace cattery::http {
namespace {

constexpr std::size_t kFrameSize = 16 << 10;

std::string big_endian(std::uint32_t number, int size = 4) {
  std::string bytes;
  while (size-- > 0) bytes += static_cast<char>(number >> (8 * size));
  return bytes;
}

std::uint32_t number_in(std::string_view bytes, std::size_t at, std::size_t size = 4) {
  std::uint32_t number = 0;
  for (const unsigned char byte : bytes.substr(at, size)) number = number << 8 | byte;
  return number;
}

std::string hpack_string(const std::string& text) {
  if (text.size() < 127) return static_cast<char>(text.size()) + text;
  std::string length = "\x7f";
  std::size_t rest = text.size() - 127;
  for (; rest >= 128; rest /= 128) length += static_cast<char>(rest % 128 + 128);
  return length + static_cast<char>(rest) + text;
}

test::Headers request_fields(const char* method, const std::string& path, test::Headers more) {
  more.insert(more.begin(),
              {{":method", method}, {":scheme", "http"}, {":authority", "h"}, {":path", path}});
  return more;
}

}  // namespace

Http2Client::Http2Client(std::uint16_t port, std::uint32_t window)
    : socket_(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  const timeval patience{60, 0};
  const int yes = 1;
  ::setsockopt(socket_.get(), SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  ::setsockopt(socket_.get(), IPPROTO_TCP, TCP_NODELAY, &yes, sizeof yes);
  const sockaddr_in server{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
  if (::connect(socket_.get(), reinterpret_cast<const sockaddr*>(&server), sizeof server) != 0) {
    throw std::runtime_error("The client cannot connect.");
  }
  nghttp2_hd_inflate_new(&inflater_);
  ::send(socket_.get(), NGHTTP2_CLIENT_MAGIC, NGHTTP2_CLIENT_MAGIC_LEN, MSG_NOSIGNAL);
  frame(NGHTTP2_SETTINGS, 0, 0,
        big_endian(NGHTTP2_SETTINGS_INITIAL_WINDOW_SIZE, 2) + big_endian(window));
  grant(0, 1 << 30);
  settle();
}

Http2Client::~Http2Client() { nghttp2_hd_inflate_del(inflater_); }

int Http2Client::get(const std::string& path, const test::Headers& more) {
  return open(request_fields("GET", path, more), true);
}

int Http2Client::post(const std::string& path, const test::Headers& more) {
  return open(request_fields("POST", path, more), false);
}

int Http2Client::open(const test::Headers& head, bool ends) {
  fields(next_id_, head, ends);
  return std::exchange(next_id_, next_id_ + 2);
}

void Http2Client::fields(int id, const test::Headers& fields, bool ends) {
  std::string block;
  for (const auto& [name, value] : fields) block += '\0' + hpack_string(name) + hpack_string(value);
  frame(NGHTTP2_HEADERS, NGHTTP2_FLAG_END_HEADERS | (ends ? NGHTTP2_FLAG_END_STREAM : 0), id,
        block);
}

void Http2Client::data(int id, std::string_view bytes, bool ends) {
  for (; bytes.size() > kFrameSize; bytes.remove_prefix(kFrameSize)) {
    frame(NGHTTP2_DATA, 0, id, bytes.substr(0, kFrameSize));
  }
  frame(NGHTTP2_DATA, ends ? NGHTTP2_FLAG_END_STREAM : 0, id, bytes);
}

void Http2Client::grant(int id, std::uint32_t size) {
  frame(NGHTTP2_WINDOW_UPDATE, 0, id, big_endian(size));
}

void Http2Client::cancel(int id) { frame(NGHTTP2_RST_STREAM, 0, id, big_endian(NGHTTP2_CANCEL)); }

void Http2Client::frame(int type, int flags, int id, std::string_view payload) {
  const std::string bytes = big_endian(payload.size(), 3) + big_endian(type, 1) +
                            big_endian(flags, 1) + big_endian(id).append(payload);
  ::send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
}

bool Http2Client::until(const std::function<bool()>& done) {
  while (!done()) {
    const auto head = take(9);
    const auto payload = head ? take(number_in(*head, 0, 3)) : std::nullopt;
    if (!payload) return false;
    handle((*head)[3], (*head)[4], static_cast<int>(number_in(*head, 5)), *payload);
  }
  return true;
}

// Twice, since the answer to a ping overtakes other frames.
void Http2Client::settle() {
  for (const int awaited : {pongs_ + 1, pongs_ + 2}) {
    frame(NGHTTP2_PING, 0, 0, "12345678");
    until([&] { return pongs_ == awaited; });
  }
}

const Http2Client::Stream& Http2Client::outcome(int id) {
  const Stream& stream = streams[id];
  if (until([&] { return stream.ended || stream.reset; })) return stream;
  throw std::runtime_error("The server closed with a stream open.");
}

test::Response Http2Client::response(int id) {
  const Stream& stream = outcome(id);
  if (!stream.ended) throw std::runtime_error("The stream was reset.");
  for (const test::Response& head : stream.heads) {
    if (head.status >= 200) return {head.status, head.headers, stream.body};
  }
  throw std::runtime_error("The stream has no response.");
}

std::optional<std::string> Http2Client::take(std::size_t size) {
  std::string bytes(size, '\0');
  const ssize_t got = size == 0 ? 0 : ::recv(socket_.get(), bytes.data(), size, MSG_WAITALL);
  if (got < 0 && errno == EAGAIN) throw std::runtime_error("The server has been silent.");
  return std::cmp_equal(got, size) ? std::optional(bytes) : std::nullopt;
}

void Http2Client::handle(int type, int flags, int id, const std::string& payload) {
  Stream& stream = streams[id];
  if (type == NGHTTP2_DATA) stream.body += payload;
  if (type == NGHTTP2_HEADERS) stream.heads.push_back(decode(payload));
  if (type <= NGHTTP2_HEADERS && (flags & NGHTTP2_FLAG_END_STREAM)) stream.ended = true;
  if (type == NGHTTP2_RST_STREAM) stream.reset = number_in(payload, 0);
  if (type == NGHTTP2_WINDOW_UPDATE) stream.window_granted += number_in(payload, 0);
  if (type == NGHTTP2_GOAWAY) go_aways.emplace_back(number_in(payload, 0), number_in(payload, 4));
  if (type == NGHTTP2_PING && flags) ++pongs_;
  if (type == NGHTTP2_PING && !flags) frame(type, NGHTTP2_FLAG_ACK, 0, payload);
  if (type != NGHTTP2_SETTINGS || flags) return;
  for (std::size_t at = 0; at < payload.size(); at += 6) {
    settings[static_cast<int>(number_in(payload, at, 2))] = number_in(payload, at + 2);
  }
  frame(type, NGHTTP2_FLAG_ACK, 0, "");
}

test::Response Http2Client::decode(std::string_view block) {
  test::Response head;
  for (int flags = 0; !(flags & NGHTTP2_HD_INFLATE_FINAL);) {
    nghttp2_nv field{};
    const ssize_t used = nghttp2_hd_inflate_hd2(inflater_, &field, &flags,
                                                reinterpret_cast<const std::uint8_t*>(block.data()),
                                                block.size(), 1);
    if (used < 0) throw std::runtime_error("The server's fields cannot be decoded.");
    block.remove_prefix(used);
    if (!(flags & NGHTTP2_HD_INFLATE_EMIT)) continue;
    head.headers.emplace_back(std::string(field.name, field.name + field.namelen),
                              std::string(field.value, field.value + field.valuelen));
  }
  nghttp2_hd_inflate_end_headers(inflater_);
  head.status = std::stoi(head.header(":status").value_or("0"));
  return head;
}

}  // namespace cattery::http
