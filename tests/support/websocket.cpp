#include "tests/support/websocket.h"

#include <fmt/core.h>

#include <stdexcept>

namespace cattery::test {
namespace {

std::string big_endian(std::uint64_t value, int size) {
  std::string bytes;
  while (size-- > 0) bytes += static_cast<char>(value >> (8 * size));
  return bytes;
}

std::uint64_t number_in(std::string_view bytes) {
  std::uint64_t value = 0;
  for (const unsigned char byte : bytes) value = value << 8 | byte;
  return value;
}

}  // namespace

std::string Frame::wire(bool masked) const {
  const std::string mask = masked ? "\x11\x92\x33\xf4" : "";
  const std::size_t size = payload.size();
  const int size_bytes = size < 126 ? 0 : size < 65536 ? 2 : 8;
  const std::size_t size_code = size_bytes == 0 ? size : size_bytes == 2 ? 126 : 127;
  std::string body = payload;
  for (std::size_t i = 0; masked && i < size; ++i) {
    body[i] = static_cast<char>(body[i] ^ mask[i % 4]);
  }
  return big_endian((last ? 0x80 : 0) | opcode, 1) +
         big_endian((masked ? 0x80 : 0) | size_code, 1) + big_endian(size, size_bytes) + mask +
         body;
}

WebSocket::WebSocket(std::uint16_t port, std::string_view target, const Headers& headers)
    : connection_(port) {
  Response request{0, headers};
  for (const auto& field : Headers{{"Upgrade", "websocket"},
                                   {"Connection", "Upgrade"},
                                   {"Sec-WebSocket-Version", "13"},
                                   {"Sec-WebSocket-Key", "dGhlIHNhbXBsZSBub25jZQ=="}}) {
    if (!request.header(field.first)) request.headers.push_back(field);
  }
  handshake_ = connection_.request("GET", target, request.headers);
}

void WebSocket::send_close(int code, std::string_view reason) {
  send({Frame::close, big_endian(code, 2).append(reason)});
}

Frame WebSocket::receive_frame() {
  if (handshake_.status != 101) {
    throw std::runtime_error(fmt::format("The handshake got {}", handshake_.status));
  }
  const std::uint64_t first = number_in(connection_.receive_bytes(1));
  std::uint64_t size = number_in(connection_.receive_bytes(1));
  if (size > 127) throw std::runtime_error("The server masked a frame.");
  if (size >= 126) size = number_in(connection_.receive_bytes(size == 126 ? 2 : 8));
  return {static_cast<int>(first & 0x7f), connection_.receive_bytes(size), (first & 0x80) != 0};
}

Frame WebSocket::receive() {
  Frame message = receive_frame();
  while (!message.last) {
    const Frame next = receive_frame();
    if (next.opcode != Frame::continuation) throw std::runtime_error("A message was interrupted.");
    message.payload += next.payload;
    message.last = next.last;
  }
  return message;
}

std::string WebSocket::receive_text() {
  const Frame message = receive();
  if (message.opcode == Frame::text) return message.payload;
  throw std::runtime_error(
      fmt::format("Opcode {} came in place of text: {:?}", message.opcode, message.payload));
}

int WebSocket::receive_close() {
  Frame frame = receive_frame();
  while (frame.opcode != Frame::close) frame = receive_frame();
  return static_cast<int>(number_in(frame.payload.substr(0, 2)));
}

}  // namespace cattery::test
