#pragma once

#include "tests/support/event_app.h"
#include "tests/support/websocket.h"

namespace cattery::test {

// It has no endpoint when it starts.
inline War actions_war() {
  return War().classes("fixtures.servlet.common").classes("fixtures.websocket");
}

inline War endpoints_war() { return actions_war().classes("fixtures.websocket.main"); }

class WebSocketTest : public EventAppTest {
 public:
  static void SetUpTestSuite() { start(endpoints_war()); }

 protected:
  static WebSocket open(std::string_view target, const Headers& headers = {}) {
    return {server->port(), target, headers};
  }

  // Connects to the endpoint Commands, and sends it `command` if there is one.
  static WebSocket order(const std::string& command = "") {
    WebSocket socket = open("/app/commands");
    EXPECT_EQ(events(1), "open");
    if (!command.empty()) socket.send_text(command);
    return socket;
  }

  static std::string ask(std::string_view target, const std::string& text) {
    WebSocket socket = open(target);
    socket.send_text(text);
    return socket.receive_text();
  }
};

}  // namespace cattery::test
