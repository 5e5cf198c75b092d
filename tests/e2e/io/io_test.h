#pragma once

#include "tests/support/event_app.h"

namespace cattery::test {

inline War io_war() { return War().classes("fixtures.servlet.common").classes("fixtures.io"); }

// Too long for the sockets' buffers, and with no period that divides a buffer's size.
inline std::string long_text() {
  std::string text;
  for (int i = 0; text.size() < (12 << 20); ++i) text += std::to_string(i) + ",";
  return text;
}

class IoTest : public EventAppTest {
 public:
  static void SetUpTestSuite() { start(io_war()); }

 protected:
  // A connection on which the head of a request has been sent.
  static Connection open(std::string_view method, std::string_view path,
                         std::string_view fields = "", std::string_view version = "1.1") {
    Connection client = server->connect();
    client.send(
        fmt::format("{} /app{} HTTP/{}\r\nHost: a\r\n{}\r\n", method, path, version, fields));
    return client;
  }

  // A request whose response is far ahead of it. One more byte passes, until isReady() says no.
  static Connection flood(std::string_view then) {
    Connection client = open("GET", fmt::format("/do/flood?then={}", then));
    EXPECT_EQ(events(1), "ok|IllegalStateException|false|IllegalStateException");
    return client;
  }

  static constexpr std::size_t kFlood = 20 << 20;
  static constexpr std::string_view kChunked = "Transfer-Encoding: chunked\r\n";
};

}  // namespace cattery::test
