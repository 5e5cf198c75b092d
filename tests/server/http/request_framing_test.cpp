#include "tests/server/http/wire.h"

namespace cattery::http {
namespace {

using RequestFraming = WireTest;

TEST_F(RequestFraming, PipelinedRequestsAreAnsweredInOrder) {
  serve_echo();
  auto client = sent(
      "GET /a HTTP/1.1\r\nHost: h\r\n\r\n"
      "POST /b HTTP/1.1\r\nHost: h\r\nContent-Length: 3\r\n\r\nxyz\r\n"
      "POST /c HTTP/1.1\r\nHost: h\r\nTransfer-Encoding: chunked\r\n\r\n"
      "2;note=1\r\nab\r\n1\r\nc\r\n0\r\nTrailer: t\r\n\r\n"
      "GET /d HTTP/1.1\r\nHost: h\r\nConnection: close\r\n\r\n"
      "GET /never HTTP/1.1\r\nHost: h\r\n\r\n");
  for (const char* body : {"/a", "/bxyz", "/cabc", "/d"}) EXPECT_EQ(client.receive().body, body);
  EXPECT_EQ(client.receive_rest(), "");
}

TEST_F(RequestFraming, ARequestMayComeAByteAtATime) {
  serve_echo();
  auto client = connect();
  const std::string head = "\r\nPOST /a HTTP/1.1\r\nHost: h\r\nTransfer-Encoding: chunked\r\n\r\n";
  for (const auto& [chunks, body] : {std::pair{"3\r\nabc\r\n0\r\n\r\n", "/aabc"},
                                     {"0\r\n\r\n", "/a"},
                                     {"00\r\nT: t\r\n\r\n", "/a"}}) {
    for (const char c : head + chunks) {
      client.send({&c, 1});
      EXPECT_EQ(connect().request("GET", "/between").status, 200);
    }
    EXPECT_EQ(client.receive().body, body);
  }
}

TEST_F(RequestFraming, AClientThatHasStoppedSendingStillGetsItsAnswers) {
  serve_echo();
  auto client = sent("GET /a HTTP/1.1\r\nHost: h\r\n\r\nGET /b HTTP/1.1\r\nHost: h\r\n\r\n");
  client.stop_sending();
  EXPECT_EQ(client.receive().body, "/a");
  EXPECT_EQ(client.receive().body, "/b");
  EXPECT_EQ(client.receive_rest(), "");
}

TEST_F(RequestFraming, WhatIsMalformedOrAmbiguousIsRefusedAndClosed) {
  serve_echo();
  const std::string post = "POST / HTTP/1.1\r\nHost: h\r\n";
  const std::string chunked = "Transfer-Encoding: chunked\r\n";
  const std::vector<std::pair<std::string, int>> cases{
      {"GET / HTTP/1.1\r\n\r\n", 400},
      {"GET / HTTP/1.1\r\nHost: a\r\nHost: b\r\n\r\n", 400},
      {"GET / HTTP/1.1\r\nHost: a/b\r\n\r\n", 400},
      {"GET / HTTP/1.1\r\nHost: a:http\r\n\r\n", 400},
      {"GET / HTTP/1.1\r\nHost: a:65536\r\n\r\n", 400},
      {"GET / HTTP/1.1\r\nHost: a%2fb\r\n\r\n", 400},
      {"GET / HTTP/1.1\r\nHost: [::1\r\n\r\n", 400},
      {"GET http://a/ HTTP/1.1\r\nHost: b\r\n\r\n", 400},
      {"GET /../a HTTP/1.1\r\nHost: h\r\n\r\n", 400},
      {"GET / HTTP/1.1\nHost: h\n\n", 400},
      {"GET / HTTP/1.1\r\nHost : h\r\n\r\n", 400},
      {"GET / HTTP/3.0\r\nHost: h\r\n\r\n", 400},
      {post + "Content-Length: 1\r\nContent-Length: 2\r\n\r\nab", 400},
      {post + "Content-Length: 1\r\nContent-Length: 1\r\n\r\na", 400},
      {post + "Content-Length: 1, 1\r\n\r\na", 400},
      {post + "Content-Length: +1\r\n\r\na", 400},
      {post + "Content-Length: 0x1\r\n\r\na", 400},
      {post + "Content-Length: 99999999999999999999\r\n\r\n", 400},
      {post + "Content-Length:\r\n\r\n", 400},
      {post + "Note: a\r\n Content-Length: 1\r\n\r\na", 400},
      {post + "Note: a\rContent-Length: 1\r\n\r\na", 400},
      {post + "Note: a\nContent-Length: 1\r\n\r\na", 400},
      {post + std::string("Note: a\0b\r\n\r\n", 13), 400},
      {post + "Transfer-Encoding : chunked\r\n\r\n0\r\n\r\n", 400},
      {post + "Transfer-Encoding: chunked, identity\r\n\r\n0\r\n\r\n", 400},
      {post + "Transfer-Encoding: \vchunked\r\n\r\n0\r\n\r\n", 400},
      {post + chunked + "\r\n1\na\r\n0\r\n\r\n", 400},
      {post + chunked + "\r\n1;a\nb\r\na\r\n0\r\n\r\n", 400},
      {post + chunked + "\r\n10000000000000001\r\na\r\n0\r\n\r\n", 400},
      {post + "Content-Length: -1\r\n\r\n", 400},
      {post + "Content-Length: 5\r\n" + chunked + "\r\n0\r\n\r\n", 400},
      {post + chunked + "Content-Length: 5\r\n\r\n0\r\n\r\n", 400},
      {post + chunked + chunked + "\r\n0\r\n\r\n", 400},
      {post + "Transfer-Encoding: gzip\r\n\r\n", 400},
      {"POST / HTTP/1.0\r\n" + chunked + "\r\n0\r\n\r\n", 400},
      {post + chunked + "\r\nzz\r\n", 400},
      {post + chunked + "\r\n1\r\nabc\r\n0\r\n\r\n", 400},
      {post + chunked + "\r\n1;" + std::string(9000, 'e'), 400},
      {post + "Expect: more\r\n\r\n", 417},
      {"GET /" + std::string(9000, 'u') + " HTTP/1.1\r\n", 414},
      {post + "Big: " + std::string(9000, 'v') + "\r\n\r\n", 431},
  };
  for (const auto& [request, status] : cases) {
    SCOPED_TRACE(request.substr(0, 100));
    auto client = sent(request);
    const test::Response response = client.receive();
    EXPECT_EQ(response.status, status);
    EXPECT_EQ(response.header("Connection"), "close");
    EXPECT_EQ(client.receive_rest(), "");
  }
}

TEST_F(RequestFraming, ContinueIsSentOnlyWhenTheBodyIsWanted) {
  serve([](const auto& exchange) {
    std::array<char, 2> body{};
    if (exchange->request().target.path == "/refuse") return answer(*exchange, 403, "");
    answer(*exchange, 200, {body.data(), exchange->read(body).size});
  });
  const std::string rest =
      " HTTP/1.1\r\nHost: h\r\nExpect: 100-Continue\r\nContent-Length: 2\r\n\r\n";
  auto client = sent("PUT /take" + rest);
  EXPECT_EQ(client.receive().status, 100);
  client.send("ok");
  EXPECT_EQ(client.receive().body, "ok");
  client.send("PUT /refuse" + rest);
  EXPECT_EQ(client.receive().status, 403);
  EXPECT_EQ(client.receive_rest(), "");
}

TEST_F(RequestFraming, AnUnreadBodyIsSkippedUnlessItIsHuge) {
  serve([](const auto& exchange) { answer(*exchange, 200, exchange->request().target.path); });
  auto client = connect();
  EXPECT_EQ(client.request("POST", "/a", {}, std::string(500'000, 'x')).body, "/a");
  EXPECT_EQ(client.request("GET", "/b").body, "/b");
  const test::Response huge = client.request("POST", "/c", {}, std::string(8'000'000, 'x'));
  EXPECT_EQ(huge.body, "/c");
  EXPECT_EQ(huge.header("Connection"), "close");
}

TEST_F(RequestFraming, ASilentClientIsDropped) {
  options.timeout = std::chrono::milliseconds(100);
  serve_echo();
  EXPECT_EQ(connect().receive_rest(), "");
  EXPECT_EQ(sent("GET / HTTP/1.1\r\nHo").receive_rest(), "");
  auto client = sent("POST / HTTP/1.1\r\nHost: h\r\nContent-Length: 9\r\n\r\nabc");
  EXPECT_THAT(client.receive_rest(), testing::Not(testing::HasSubstr("200 OK")));
}

TEST_F(RequestFraming, OptionsForTheWholeServerNeedsNoHandler) {
  serve([](const auto&) { FAIL(); });
  EXPECT_THAT(*connect().request("OPTIONS", "*").header("Allow"), testing::HasSubstr("GET"));
}

}  // namespace
}  // namespace cattery::http
