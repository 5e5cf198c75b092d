#include "tests/e2e/websocket/websocket_test.h"

namespace cattery::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

using Handshakes = WebSocketTest;

std::string parameter_xml(std::string_view name, std::string_view value) {
  return fmt::format(
      "<context-param><param-name>org.apache.tomcat.websocket.{}</param-name>"
      "<param-value>{}</param-value></context-param>",
      name, value);
}

TEST_F(Handshakes, AnswerTheKeyAndNegotiateNoExtension) {
  const WebSocket socket = open("/app/echo", {{"Connection", "keep-alive, Upgrade"},
                                              {"Upgrade", "WebSocket"},
                                              {"Sec-WebSocket-Extensions", "permessage-deflate"}});
  EXPECT_EQ(socket.handshake().status, 101);
  EXPECT_EQ(socket.handshake().header("Sec-WebSocket-Accept"), "s3pPLMBiTxaQ9kYGzzhZRbK+xOo=");
  EXPECT_EQ(socket.handshake().header("Sec-WebSocket-Extensions"), std::nullopt);
}

TEST_F(Handshakes, BadOnesGetTheirStatus) {
  EXPECT_EQ(open("/app/nowhere").handshake().status, 404);
  EXPECT_EQ(open("/app/rooms/a/b").handshake().status, 404);
  EXPECT_EQ(server->get("/app/echo").status, 404);
  EXPECT_EQ(open("/app/echo", {{"Sec-WebSocket-Key", "short"}}).handshake().status, 400);
  EXPECT_EQ(open("/app/echo", {{"Connection", "keep-alive"}}).handshake().status, 400);
  EXPECT_EQ(open("/app/rooms/a", {{"Origin", "http://other.example"}}).handshake().status, 403);
  const WebSocket old = open("/app/echo", {{"Sec-WebSocket-Version", "8"}});
  EXPECT_EQ(old.handshake().status, 426);
  EXPECT_EQ(old.handshake().header("Sec-WebSocket-Version"), "13");
}

TEST_F(Handshakes, TheAppsFiltersComeFirst) {
  EXPECT_EQ(open("/app/rooms/a", {{"User", "banned"}}).handshake().status, 401);
  EXPECT_EQ(open("/app/rooms/a").handshake().header("Filtered"), "yes");
}

TEST_F(Handshakes, TheEndpointLearnsThePathTheQueryTheSessionAndTheUser) {
  WebSocket socket = open("/app/rooms/caf%C3%A9?q=a[1]&room=other",
                          {{"Host", "shop.example"},
                           {"Cookie", server->get("/app/do/login").cookie()},
                           {"User", "buyer"},
                           {"Sec-WebSocket-Protocol", "v3, v2, v1"}});
  EXPECT_EQ(socket.handshake().header("Sec-WebSocket-Protocol"), "v2");
  EXPECT_EQ(socket.handshake().header("Asked"),
            "ws://shop.example/app/rooms/caf%C3%A9?q=a%5B1%5D&room=other");
  EXPECT_EQ(socket.receive_text(), "café|[a[1]]|v2|apples|buyer");
  socket.send_text("2024-02-28");
  EXPECT_EQ(socket.receive_text(), "day 2024-02-29");

  EXPECT_EQ(open("/app/rooms/b").receive_text(), "b|null||null|null");
  EXPECT_EQ(open("/app/rooms/lobby").receive_text(), "the lobby");
}

TEST_F(Handshakes, TheEndOfASessionClosesOnlyALoggedInUsersSockets) {
  const std::string cookie = server->get("/app/do/login").cookie();
  WebSocket user = open("/app/rooms/a", {{"Cookie", cookie}, {"User", "buyer"}});
  WebSocket guest = open("/app/rooms/a", {{"Cookie", cookie}});
  EXPECT_EQ(guest.receive_text(), "a|null||apples|null");
  ASSERT_EQ(server->get("/app/do/logout", {{"Cookie", cookie}}).status, 200);
  EXPECT_EQ(user.receive_close(), 1008);
  guest.send_text("2024-12-31");
  EXPECT_EQ(guest.receive_text(), "day 2025-01-01");
}

TEST_F(Handshakes, AnEndpointThatCannotBeMadeIsLogged) {
  EXPECT_EQ(open("/app/rooms/locked").receive_close(), 1011);
  EXPECT_TRUE(server->logs("ArithmeticException: from the constructor"));
}

TEST_F(Handshakes, EveryAppHasAContainerAndNoFilterForIt) {
  server->deploy("plain", actions_war().web_xml(parameter_xml("textBufferSize", " 20000 ")));
  EXPECT_EQ(server->get("/plain/do/sizes").body, "20000|8192|0");
  EXPECT_EQ(ask("/plain/do/upgrade", "hello"), ">HELLO!");

  EXPECT_EQ(open("/plain/late/x").handshake().status, 404);
  EXPECT_EQ(server->get("/plain/do/add?path=/late/%7Bsuffix%7D").body, "ok");
  EXPECT_EQ(ask("/plain/late/x", std::string(20'000, 'a')), std::string(20'000, 'A') + "x");
  for (const char* bad : {"/late/%7Bother%7D", "/a/../b", "/a%7Bb%7D", "/%7Ba%7D/%7Ba%7D"}) {
    EXPECT_EQ(server->get(std::string("/plain/do/add?path=") + bad).body, "DeploymentException");
  }
}

TEST_F(Handshakes, TheContainerHasTomcatsNameEvenIfTheAppBundlesThat) {
  const Jar tomcat = Jar().file("org/apache/tomcat/websocket/server/WsServerContainer.class",
                                class_bytes("fixtures.websocket.Actions"));
  server->deploy("bundling", actions_war().lib("tomcat-embed-websocket.jar", tomcat));
  EXPECT_EQ(ask("/bundling/do/upgrade?old", "hello"), ">HELLO");
}

TEST_F(Handshakes, AScannedClassMayBeAddedAgainOnce) {
  const std::string target = "/app/do/addClass?name=fixtures.websocket.main.Echo";
  EXPECT_EQ(server->get(target).body, "ok");
  EXPECT_EQ(server->get(target).body, "DeploymentException");
  EXPECT_EQ(ask("/app/echo", "still"), "still");
}

TEST_F(Handshakes, AServerApplicationConfigChooses) {
  server->deploy("chosen", endpoints_war().classes("fixtures.websocket.chosen"));
  EXPECT_EQ(ask("/chosen/echo", "a"), "a");
  EXPECT_EQ(ask("/chosen/Shout", "a"), "A");
  EXPECT_EQ(open("/chosen/parts").handshake().status, 404);
}

TEST_F(Handshakes, MistakesFailTheRelease) {
  EXPECT_THAT(server->try_deploy("bad", endpoints_war().classes("fixtures.websocket.broken")).body,
              AllOf(HasSubstr("broken.Rival"), HasSubstr("main.Rooms"), HasSubstr("both have")));
  EXPECT_THAT(
      server->try_deploy("bad", actions_war().web_xml(parameter_xml("binaryBufferSize", "1M")))
          .body,
      AllOf(HasSubstr("binaryBufferSize"), HasSubstr("Write a positive number")));
}

}  // namespace
}  // namespace cattery::test
