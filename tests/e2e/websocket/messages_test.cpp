#include <future>

#include "tests/e2e/websocket/websocket_test.h"

namespace cattery::test {
namespace {

using Messages = WebSocketTest;

constexpr std::size_t kLarge = 20 << 20;

std::string repeated(std::string_view piece, int times) {
  std::string text;
  while (times-- > 0) text += piece;
  return text;
}

TEST_F(Messages, TextAndBytesComeBack) {
  WebSocket socket = open("/app/echo");
  for (const std::string& text : {std::string(), std::string("é😀"), repeated("€", 8192)}) {
    socket.send_text(text);
    EXPECT_EQ(socket.receive_text(), text);
  }
  socket.send({Frame::binary, std::string("\0\xff", 2)});
  const Frame bytes = socket.receive();
  EXPECT_EQ(bytes.opcode, Frame::binary);
  EXPECT_EQ(bytes.payload, std::string("\0\xff", 2));
}

TEST_F(Messages, FragmentsAreJoinedAcrossAPingAndInsideACharacter) {
  WebSocket socket = open("/app/echo");
  const std::string wire = Frame{Frame::text, "a\xe2", false}.wire() +
                           Frame{Frame::ping, "between"}.wire() +
                           Frame{Frame::continuation, "", false}.wire() +
                           Frame{Frame::continuation, "\x82\xac" + repeated("z", 200)}.wire();
  for (const char byte : wire) socket.connection().send({&byte, 1});
  const Frame pong = socket.receive();
  EXPECT_EQ(pong.opcode, Frame::pong);
  EXPECT_EQ(pong.payload, "between");
  EXPECT_EQ(socket.receive_text(), "a€" + repeated("z", 200));
}

TEST_F(Messages, OneBeyondTheBufferSizeClosesTheSocket) {
  const std::string half = repeated("x", 4096);
  for (const std::string& wire :
       {Frame{Frame::text, half + half + "x"}.wire(),
        Frame{Frame::binary, half + half + "x"}.wire(),
        Frame{Frame::text, half, false}.wire() + Frame{Frame::continuation, half + "x"}.wire(),
        Frame{Frame::text, repeated("\x80", 30'000), false}.wire()}) {
    WebSocket socket = open("/app/echo");
    socket.connection().send(wire);
    EXPECT_EQ(socket.receive_close(), 1009);
  }
}

TEST_F(Messages, MaxMessageSizeRaisesTheLimit) {
  WebSocket socket = open("/app/large");
  const std::string half = repeated("0123456789", 50'000);
  socket.send({Frame::text, half, false});
  socket.send({Frame::continuation, half});
  EXPECT_TRUE(socket.receive_text() == half + half);
  socket.send_text(half + half + "x");
  EXPECT_EQ(socket.receive_close(), 1009);
}

TEST_F(Messages, AHandlerOfPartsTakesAnySizeEvenInOneFrame) {
  WebSocket socket = open("/app/parts");
  const std::string text = repeated("a€😀é", 1'000'000);
  for (const int opcode : {Frame::text, Frame::binary}) {
    auto sent = std::async(std::launch::async, [&] { socket.send({opcode, text}); });
    const Frame first = socket.receive_frame();
    EXPECT_EQ(first.opcode, opcode);
    EXPECT_LE(first.payload.size(), 8192);
    EXPECT_TRUE(first.payload + socket.receive().payload == text);
    sent.get();
  }
}

TEST_F(Messages, ABreachOfTheProtocolClosesTheSocket) {
  const std::vector<std::pair<std::string, int>> breaches{
      {Frame{Frame::text, "bare"}.wire(false), 1002},
      {Frame{3, "reserved opcode"}.wire(), 1002},
      {Frame{0x40 | Frame::text, "reserved bit"}.wire(), 1002},
      {Frame{Frame::continuation, "of nothing"}.wire(), 1002},
      {Frame{Frame::text, "a", false}.wire() + Frame{Frame::text, "b"}.wire(), 1002},
      {Frame{Frame::ping, "in pieces", false}.wire(), 1002},
      {Frame{Frame::ping, repeated("x", 126)}.wire(), 1002},
      {"\x82\xff" + repeated("\xff", 12), 1002},
      {Frame{Frame::close, "\x03\xed"}.wire(), 1002},
      {Frame{Frame::text, "\xc3\x28"}.wire(), 1007},
      {Frame{Frame::text, "ends early \xe2\x82"}.wire(), 1007}};
  for (const auto& [wire, code] : breaches) {
    WebSocket socket = open("/app/echo");
    socket.connection().send(wire);
    EXPECT_EQ(socket.receive_close(), code) << testing::PrintToString(wire);
    EXPECT_EQ(socket.connection().receive_rest(), "");
  }
}

TEST_F(Messages, EitherSideCloses) {
  WebSocket by_client = order();
  by_client.send_close(4000, "enough");
  EXPECT_EQ(by_client.receive_close(), 4000);
  EXPECT_EQ(by_client.connection().receive_rest(), "");
  EXPECT_EQ(events(2), "closed 4000, disposed");

  EXPECT_EQ(order("close").receive_close(), 4001);
  EXPECT_EQ(events(2), "closed 4001, disposed");

  EXPECT_EQ(order("misclose").receive_close(), 1011);
  EXPECT_EQ(events(2), "closed 1011, disposed");

  order();
  EXPECT_EQ(events(2), "closed 1006, disposed");
}

TEST_F(Messages, AHandlersFailureGoesToOnErrorAndTheSocketStays) {
  {
    WebSocket socket = order("throw");
    socket.send_text("ping");
    const Frame ping = socket.receive();
    EXPECT_EQ(ping.opcode, Frame::ping);
    socket.send({Frame::pong, ping.payload});
    EXPECT_EQ(events(2), "error ArithmeticException, pong there?");
    socket.send_text("count");
    EXPECT_EQ(socket.receive_text(), "1");
  }
  EXPECT_EQ(events(2), "closed 1006, disposed");
}

TEST_F(Messages, AnIdleSocketIsClosed) {
  EXPECT_EQ(order("idle").receive_close(), 1001);
  EXPECT_EQ(events(2), "closed 1006, disposed");
}

TEST_F(Messages, ASendEndsWhenTheClientHasTakenIt) {
  {
    WebSocket socket = order("later");
    EXPECT_EQ(events(1), "returned");
    socket.send_text("block");
    EXPECT_EQ(events(1), "sending");
    EXPECT_EQ(socket.receive().payload.size(), kLarge);
    EXPECT_EQ(socket.receive().payload.size(), kLarge);
    EXPECT_THAT(events(2), testing::AnyOf("sent true, ok", "ok, sent true"));
    socket.send_text("future");
    EXPECT_EQ(socket.receive().payload.size(), kLarge);
    EXPECT_EQ(socket.receive_text(), "done");
  }
  EXPECT_EQ(events(2), "closed 1006, disposed");
}

TEST_F(Messages, ASendFailsWhenTheClientGoes) {
  {
    const WebSocket socket = order("block");
    EXPECT_EQ(events(1), "sending");
  }
  EXPECT_EQ(events(3), "IOException, closed 1006, disposed");
}

TEST_F(Messages, AClientThatTakesNothingIsDropped) {
  const WebSocket too_slow = order("hurry");
  EXPECT_THAT(events(4),
              testing::AllOf(testing::HasSubstr("sent false"), testing::HasSubstr("closed 1006")));
  const WebSocket too_far_behind = order("pile");
  EXPECT_EQ(events(2), "closed 1006, disposed");
}

TEST_F(Messages, PingsThatOutrunTheirPongsAreAllAnswered) {
  constexpr int kPings = 60'000;
  WebSocket socket = open("/app/echo");
  const std::string payload = repeated("p", 125);
  auto sent = std::async(std::launch::async, [&] {
    socket.connection().send(repeated(Frame{Frame::ping, payload}.wire(), kPings));
  });
  const std::string pongs = repeated(Frame{Frame::pong, payload}.wire(false), kPings);
  EXPECT_TRUE(socket.connection().receive_bytes(pongs.size()) == pongs);
  sent.get();
}

TEST_F(Messages, MoreSocketsCanWaitThanThereAreThreads) {
  constexpr int kSockets = 450;
  std::vector<WebSocket> sockets;
  sockets.reserve(kSockets);
  for (int i = 0; i < kSockets; ++i) sockets.push_back(open("/app/echo"));
  for (int i = 0; i < kSockets; ++i) sockets[i].send_text(std::to_string(i));
  for (int i = 0; i < kSockets; ++i) ASSERT_EQ(sockets[i].receive_text(), std::to_string(i));
}

}  // namespace
}  // namespace cattery::test
