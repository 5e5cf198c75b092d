#include <future>

#include "tests/e2e/io/io_test.h"

namespace cattery::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Upgrades : public IoTest {
 protected:
  static constexpr std::string_view kUpgrade = "Connection: upgrade\r\nUpgrade: echo\r\n";

  static Connection upgrade(std::string_view path) {
    Connection client = open("GET", path, kUpgrade);
    client.send("early");
    const Response response = client.receive();
    EXPECT_EQ(response.status, 101);
    EXPECT_EQ(response.header("Upgrade"), "echo");
    EXPECT_EQ(client.receive_bytes(5), "early");
    EXPECT_EQ(events(1), "made");
    return client;
  }
};

TEST_F(Upgrades, AHandlerMayBlock) {
  Connection client = upgrade("/upgrade/blocking");
  client.send("late,");
  client.stop_sending();
  EXPECT_EQ(client.receive_rest(), "late,bye");
  EXPECT_EQ(events(2), "destroy, disposed");
}

TEST_F(Upgrades, AHandlerMayListenAndEndsWithItsStreams) {
  Connection client = upgrade("/upgrade/listening");
  const std::string text = long_text();
  auto sent = std::async(std::launch::async, [&] { client.send(text); });
  EXPECT_TRUE(client.receive_bytes(text.size()) == text);
  sent.get();
  client.stop_sending();
  EXPECT_EQ(client.receive_rest(), "");
  EXPECT_EQ(events(3), "all read, destroy, disposed");
}

TEST_F(Upgrades, AListenerThatThrowsEndsTheConnection) {
  Connection client = upgrade("/upgrade/listening");
  client.send("!");
  EXPECT_EQ(client.receive_rest(), "");
  EXPECT_EQ(events(3), "error ArithmeticException, destroy, disposed");
  EXPECT_TRUE(server->logs("ArithmeticException: from the handler"));
}

TEST_F(Upgrades, AnotherStatusCallsItOff) {
  Connection client = open("GET", "/upgrade/regretted", kUpgrade);
  EXPECT_EQ(client.receive().status, 403);
  EXPECT_EQ(events(2), "made, disposed");
  EXPECT_EQ(client.request("GET", "/app/do/echo").status, 200);
}

TEST_F(Upgrades, OnlyHttp11CanBe) {
  EXPECT_EQ(open("GET", "/upgrade/blocking", kUpgrade, "1.0").receive().body, "ServletException");
}

TEST_F(Upgrades, AReloadEndsThemAtOnceAndTheLoaderGoes) {
  Connection blocking = upgrade("/upgrade/blocking");
  Connection listening = upgrade("/upgrade/listening");
  Connection request = open("POST", "/do/read", "Content-Length: 4\r\n");
  EXPECT_EQ(events(1), "returning");

  ASSERT_EQ(server->admin("POST", "/api/apps/app/reload").status, 200);
  EXPECT_EQ(blocking.receive_rest(), "");
  EXPECT_EQ(listening.receive_rest(), "");
  request.send("last");
  EXPECT_EQ(request.receive().body, "last|true|{}");
  EXPECT_TRUE(unloads(1));
  EXPECT_THAT(server->log(), Not(HasSubstr("cut off")));
}

class Stopping : public IoTest {
 public:
  static void SetUpTestSuite() { start(io_war(), "deploy:\n  drain_timeout: 100ms\n"); }
};

TEST_F(Stopping, ListenersThatOutlastTheDrainPinNothing) {
  Connection reader = open("POST", "/do/read", kChunked);
  EXPECT_EQ(events(1), "returning");
  const Connection writer = flood("wait");

  ASSERT_LT(server->admin("DELETE", "/api/apps/app").status, 300);
  reader.receive_rest();
  EXPECT_TRUE(unloads(1));
}

}  // namespace
}  // namespace cattery::test
