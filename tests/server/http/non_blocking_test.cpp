#include "tests/server/http/wire.h"

namespace cattery::http {
namespace {

using NonBlocking = WireTest;
using Upgrade = WireTest;
using Trailers = WireTest;
using testing::EndsWith;

constexpr std::string_view kPlainGet = "GET / HTTP/1.1\r\nHost: h\r\n\r\n";
constexpr std::string_view kChunkedPost =
    "POST / HTTP/1.1\r\nHost: h\r\nTransfer-Encoding: chunked\r\n\r\n";

TEST_F(NonBlocking, ACallbackTellsOfDataAndOfTheEnd) {
  serve_by_hand();
  auto client = sent(kChunkedPost);
  auto exchange = next();
  for (const auto& [wire, body] : {std::pair{"2\r\nab\r\n", "ab"}, {"0\r\n\r\n", ""}}) {
    Signal signal;
    exchange->when_readable(signal.callback());
    EXPECT_FALSE(exchange->readable());
    EXPECT_FALSE(signal.came());
    client.send(wire);
    ASSERT_TRUE(signal.comes());
    EXPECT_TRUE(exchange->readable());
    EXPECT_EQ(read_some(*exchange), body);
  }
  answer(*std::exchange(exchange, nullptr), 200, "one");
  EXPECT_EQ(client.receive().body, "one");
  client.send(kPlainGet);
  answer(*next(), 200, "two");
  EXPECT_EQ(client.receive().body, "two");
}

TEST_F(NonBlocking, ACallbackTellsOfEachFailure) {
  options.timeout = std::chrono::seconds(1);
  serve_by_hand();
  for (const Io failure : {Io::closed, Io::malformed, Io::timed_out}) {
    auto client = sent(kChunkedPost);
    const auto exchange = next();
    Signal signal;
    exchange->when_readable(signal.callback());
    if (failure == Io::closed) client.stop_sending();
    if (failure == Io::malformed) client.send("zz\r\n");
    ASSERT_TRUE(signal.comes());
    EXPECT_TRUE(exchange->readable());
    EXPECT_EQ(read_status(*exchange), failure);
  }
}

TEST_F(NonBlocking, AskingForInputAnswersAnExpectation) {
  serve_by_hand();
  auto client =
      sent("POST / HTTP/1.1\r\nHost: h\r\nExpect: 100-continue\r\nContent-Length: 1\r\n\r\n");
  EXPECT_FALSE(next()->readable());
  EXPECT_EQ(client.receive().status, 100);
}

TEST_F(NonBlocking, ABacklogIsSentAndThenReported) {
  serve_by_hand();
  auto client = sent(kPlainGet);
  const auto exchange = next();
  const std::size_t size = fill(*exchange);
  exchange->when_writable([exchange] {
    EXPECT_TRUE(exchange->writable());
    exchange->finish("end");
  });
  EXPECT_TRUE(client.receive().body == std::string(size, 'x') + "end");
}

TEST_F(NonBlocking, AClientThatTakesNothingFailsTheBacklog) {
  options.timeout = std::chrono::seconds(1);
  serve_by_hand();
  const auto client = sent(kPlainGet);
  const auto exchange = next();
  while (exchange->write_now("x") == Io::ok) {
    fill(*exchange);
    Signal signal;
    exchange->when_writable(signal.callback());
    ASSERT_TRUE(signal.comes());
  }
  EXPECT_EQ(exchange->write_now("x"), Io::timed_out);
}

TEST_F(NonBlocking, ACallbackDoesNotKeepAFinishedExchange) {
  serve_by_hand();
  for (const bool aborted : {false, true}) {
    const auto client = sent(kChunkedPost);
    auto exchange = next();
    Signal gone;
    exchange->hold({nullptr, [tell = gone.callback()](const void*) { tell(); }});
    fill(*exchange);
    exchange->when_readable([exchange] {});
    exchange->when_writable([exchange] {});
    if (aborted) exchange->abort();
    exchange->finish({});
    exchange = nullptr;
    EXPECT_TRUE(gone.comes());
  }
}

TEST_F(NonBlocking, EarlyHintsComeBeforeTheResponseButNotInHttp10) {
  serve([](const auto& exchange) {
    exchange->inform(103, Fields().add("Link", "</a.css>; rel=preload"));
    answer(*exchange, 200, "page");
  });
  auto client = sent(kPlainGet);
  const test::Response hints = client.receive();
  EXPECT_EQ(hints.status, 103);
  EXPECT_EQ(hints.header("Link"), "</a.css>; rel=preload");
  EXPECT_EQ(client.receive().body, "page");
  EXPECT_EQ(sent("GET / HTTP/1.0\r\n\r\n").receive().status, 200);
}

TEST_F(Trailers, ThoseOfARequestComeOnceItsBodyIsRead) {
  serve_by_hand();
  const auto client = sent(std::string(kChunkedPost) + "1\r\na\r\n0\r\nSum: 97\r\n\r\n");
  const auto exchange = next();
  EXPECT_FALSE(exchange->trailers());
  while (!read_some(*exchange).empty()) continue;
  EXPECT_EQ(exchange->trailers().value().wire(), "Sum: 97\r\n");
  EXPECT_FALSE(exchange->request().fields.find("Sum"));
}

TEST_F(Trailers, ThoseOfAResponseMakeItChunked) {
  serve([](const auto& exchange) {
    exchange->begin({.content_length = 1, .close = true, .has_trailers = true});
    exchange->set_trailers(Fields().add("Sum", "97"));
    exchange->finish("a");
  });
  EXPECT_THAT(sent(kPlainGet).receive_rest(), EndsWith("\r\n\r\n1\r\na\r\n0\r\nSum: 97\r\n\r\n"));
  EXPECT_THAT(sent("GET / HTTP/1.0\r\n\r\n").receive_rest(), EndsWith("\r\n\r\na"));
}

TEST_F(Upgrade, BytesPassAsTheyAreFromThoseBehindTheHeadOn) {
  serve_by_hand();
  auto client = sent(std::string(kPlainGet) + "early");
  const auto exchange = next();
  ASSERT_TRUE(exchange->upgrade(Fields().add("Connection", "upgrade").add("Upgrade", "echo")));
  const test::Response response = client.receive();
  EXPECT_EQ(response.status, 101);
  EXPECT_THAT(response.all("Connection"), testing::ElementsAre("upgrade"));
  EXPECT_EQ(read_some(*exchange), "early");

  auto reading = std::async([&] { return read_some(*exchange); });
  EXPECT_EQ(exchange->write("ping"), Io::ok);
  EXPECT_EQ(client.receive_until("ping"), "ping");
  client.send("pong");
  EXPECT_EQ(reading.get(), "pong");

  client.stop_sending();
  EXPECT_EQ(read_some(*exchange), "");
  exchange->finish("bye");
  EXPECT_EQ(client.receive_rest(), "bye");
}

TEST_F(Upgrade, AReadOutwaitsTheTimeoutAndEndsWithTheExchange) {
  options.timeout = std::chrono::milliseconds(500);
  serve_by_hand();
  auto client = sent(kPlainGet);
  const auto exchange = next();
  ASSERT_TRUE(exchange->upgrade({}));
  Signal signal;
  exchange->when_readable(signal.callback());
  auto reading = std::async([&] { return read_status(*exchange); });
  for (int i = 0; i < 2; ++i) EXPECT_EQ(connect().receive_rest(), "");  // These time out.
  EXPECT_FALSE(signal.came());
  exchange->finish({});
  EXPECT_EQ(reading.get(), Io::closed);
  EXPECT_TRUE(signal.comes());
}

TEST_F(Upgrade, IsRefusedOnceTheHeadHasGoneOut) {
  serve_by_hand();
  const auto client = sent(kPlainGet);
  const auto exchange = next();
  exchange->write("a");
  EXPECT_FALSE(exchange->upgrade({}));
}

}  // namespace
}  // namespace cattery::http
