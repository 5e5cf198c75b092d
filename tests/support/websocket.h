#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "tests/support/client.h"

namespace cattery::test {

struct Frame {
  enum Opcode { continuation = 0, text = 1, binary = 2, close = 8, ping = 9, pong = 10 };

  int opcode = text;
  std::string payload;
  bool last = true;

  // As a client sends it.
  std::string wire(bool masked = true) const;
};

// A WebSocket client for loopback. It waits and throws as Connection does.
class WebSocket {
 public:
  // Sends the handshake; `headers` replace its own of the same name. Look at handshake() for the
  // outcome.
  WebSocket(std::uint16_t port, std::string_view target, const Headers& headers = {});

  const Response& handshake() const { return handshake_; }
  Connection& connection() { return connection_; }

  void send(const Frame& frame) { connection_.send(frame.wire()); }
  void send_text(std::string text) { send({Frame::text, std::move(text)}); }
  void send_close(int code, std::string_view reason = "");

  Frame receive_frame();
  // The next message with its fragments joined, or the next control frame.
  Frame receive();
  // Throws if the next message is not text.
  std::string receive_text();
  // Passes over messages, and returns the code of the close frame.
  int receive_close();

 private:
  Connection connection_;
  Response handshake_;
};

}  // namespace cattery::test
