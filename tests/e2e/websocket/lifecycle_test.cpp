#include <boost/json/serialize.hpp>

#include "tests/e2e/websocket/websocket_test.h"
#include "tests/support/certificates.h"

namespace cattery::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Lifecycle : public WebSocketTest {
 public:
  static void SetUpTestSuite() {}

 protected:
  // A connection that held up the drain would outlast the test's patience.
  static void start_with(std::string_view more = "") {
    start(endpoints_war(), fmt::format("deploy:\n  drain_timeout: 10m\n{}", more));
  }

  static void expect_clean_unloading(int count) {
    EXPECT_TRUE(unloads(count));
    const boost::json::value retired = server->admin("GET", "/api/retired").json();
    for (const boost::json::value& generation : retired.as_array()) {
      EXPECT_THAT(boost::json::serialize(generation.at("repairs")), Not(HasSubstr("thread")));
    }
  }
};

TEST_F(Lifecycle, SocketsHearWhetherTheAppComesBackAndLeaveNothingBehind) {
  start_with();
  WebSocket idle = order();
  WebSocket stuck = order("block");
  EXPECT_EQ(events(1), "sending");
  WebSocket with_coders =
      open("/app/rooms/a", {{"Cookie", server->get("/app/do/login").cookie()}, {"User", "buyer"}});
  with_coders.receive_text();
  with_coders.send_text("2024-01-01");
  with_coders.receive_text();

  server->deploy("app", endpoints_war());
  EXPECT_EQ(idle.receive_close(), 1012);
  EXPECT_EQ(stuck.receive_close(), 1012);
  EXPECT_EQ(with_coders.receive_close(), 1012);
  EXPECT_TRUE(server->logs("The endpoint is closed 1012"));

  WebSocket again = order();
  ASSERT_LT(server->admin("DELETE", "/api/apps/app").status, 300);
  EXPECT_EQ(again.receive_close(), 1001);
  EXPECT_THAT(server->log(), HasSubstr("The endpoint is closed 1001"));
  expect_clean_unloading(2);
}

TEST_F(Lifecycle, StopFirstAndShutdownCloseThemToo) {
  start_with("  strategy: stop-first\n");
  WebSocket first = order();
  ASSERT_EQ(server->admin("POST", "/api/apps/app/reload").status, 200);
  EXPECT_EQ(first.receive_close(), 1012);

  WebSocket second = order();
  EXPECT_EQ(server->stop(), 0);
  EXPECT_EQ(second.receive_close(), 1001);
  EXPECT_THAT(server->log(), HasSubstr("The endpoint is closed 1001"));
}

TEST_F(Lifecycle, AnAppIsAClientUntilItStops) {
  start_with();
  server->deploy("client", actions_war());
  const auto call = [](std::string_view query) {
    return server->get(fmt::format("/client/do/call?{}", query)).body;
  };
  EXPECT_EQ(call("path=/app/echo&text=one"), "ok");
  EXPECT_EQ(events(1, "client"), "client got one");
  EXPECT_EQ(call("path=/app/commands&text=close&own"), "ok");
  EXPECT_EQ(events(1, "client"), "client closed 4001");
  EXPECT_EQ(events(3), "open, closed 4001, disposed");
  EXPECT_EQ(call("path=/app/nowhere"), "DeploymentHandshakeException");

  EXPECT_EQ(call("path=/app/commands&text=ping"), "ok");
  EXPECT_EQ(events(2), "open, pong there?");
  ASSERT_LT(server->admin("DELETE", "/api/apps/client").status, 300);
  EXPECT_EQ(events(1), "closed 1001");
  expect_clean_unloading(1);
}

TEST_F(Lifecycle, BothSidesSpeakTls) {
  Authority authority;
  server = std::make_unique<Server>();
  authority.issue().install(server->home());
  server->configure("https:\n  listen: 127.0.0.1:0\n").start().deploy("app", endpoints_war());
  ASSERT_NE(server->https_port(), 0);

  const std::string call = fmt::format("/app/do/callSecurely?port={}", server->https_port());
  EXPECT_EQ(server->get(call).body, "SSLHandshakeException");
  EXPECT_EQ(server->get(call + "&trust=" + authority.certificate().string()).body, "ok");
  EXPECT_EQ(events(1), "client got secret");
  ASSERT_LT(server->admin("DELETE", "/api/apps/app").status, 300);
  EXPECT_TRUE(unloads(1));
}

}  // namespace
}  // namespace cattery::test
