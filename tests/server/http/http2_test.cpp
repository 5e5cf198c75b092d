#include "server/http/static_file.h"
#include "tests/server/http/http2_client.h"
#include "tests/server/http/wire.h"

namespace cattery::http {
namespace {

using Http2 = WireTest;
using testing::ElementsAre;
using testing::Key;
using testing::Pair;

TEST_F(Http2, ARequestLooksAsItWouldInHttp11) {
  serve_by_hand();
  Http2Client client(server->port());
  const int id = client.post("/a/../b%20c?q", {{"cookie", "a=1"}, {"x", "y"}, {"cookie", "b=2"}});
  const auto exchange = next();
  const Request& request = exchange->request();
  EXPECT_EQ(request.version, 20);
  EXPECT_EQ(request.stream_id, id);
  EXPECT_EQ(request.target.path, "/b c");
  EXPECT_EQ(request.target.query, "?q");
  EXPECT_EQ(request.fields.wire(), "host: h\r\nx: y\r\ncookie: a=1; b=2\r\n");
  EXPECT_TRUE(request.has_body());
  EXPECT_FALSE(request.secure);
  EXPECT_FALSE(exchange->upgrade({}));
  EXPECT_EQ(client.settings[NGHTTP2_SETTINGS_MAX_CONCURRENT_STREAMS], 100);
}

TEST_F(Http2, AResponseLosesTheFieldsOfTheConnection) {
  serve([](const auto& exchange) {
    Fields fields;
    fields.add("Connection", "x").add("Keep-Alive", "1").add("Upgrade", "y").add("X-Kept", " z ");
    exchange->begin({201, fields});
    exchange->finish("body");
  });
  Http2Client client(server->port());
  const test::Response response = client.response(client.get("/"));
  EXPECT_THAT(response.headers, ElementsAre(Pair(":status", "201"), Pair("x-kept", "z"),
                                            Key("date"), Pair("content-length", "4")));
  EXPECT_EQ(response.body, "body");
  const test::Response head = client.response(
      client.open({{":method", "HEAD"}, {":scheme", "http"}, {":path", "/"}, {"host", "h"}}, true));
  EXPECT_EQ(head.header("content-length"), "4");
  EXPECT_EQ(head.body, "");
}

TEST_F(Http2, ABadRequestCostsOnlyItsOwnStream) {
  serve_echo();
  Http2Client client(server->port());
  const auto status = [&](int id) { return client.response(id).status; };
  const auto get_from = [&](const char* host) {
    return client.open(
        {{":method", "GET"}, {":scheme", "http"}, {":path", "/"}, {":authority", host}}, true);
  };
  EXPECT_EQ(status(client.get("/../a")), 400);
  EXPECT_EQ(status(client.get("/a%2fb")), 400);
  EXPECT_EQ(status(client.get("/", {{"host", "other"}})), 400);
  EXPECT_EQ(status(get_from("user@h")), 400);
  EXPECT_EQ(status(client.open({{":method", "CONNECT"}, {":authority", "h:1"}}, true)), 400);
  EXPECT_EQ(status(client.get("/", {{"expect", "more"}})), 417);
  EXPECT_EQ(status(client.get("/" + std::string(9000, 'u'))), 414);
  EXPECT_EQ(status(client.get("/", {{"big", std::string(9000, 'v')}})), 431);
  for (const auto& field : test::Headers{
           {"transfer-encoding", "chunked"}, {"connection", "close"}, {"content-length", "1"}}) {
    EXPECT_EQ(client.outcome(client.get("/", {field})).reset, NGHTTP2_PROTOCOL_ERROR);
  }
  EXPECT_EQ(client.response(client.get("/fine", {{"host", "H"}})).body, "/fine");
}

TEST_F(Http2, ABrokenFrameEndsTheConnectionAndItsExchanges) {
  serve_by_hand();
  Http2Client client(server->port());
  client.post("/");
  const auto exchange = next();
  client.frame(NGHTTP2_DATA, 0, 0, "x");
  EXPECT_FALSE(client.until([] { return false; }));
  EXPECT_THAT(client.go_aways, ElementsAre(Pair(1, NGHTTP2_PROTOCOL_ERROR)));
  EXPECT_EQ(read_status(*exchange), Io::closed);
}

TEST_F(Http2, InterimResponsesAndTrailersPassBothWays) {
  serve_by_hand();
  Http2Client client(server->port());
  const int id = client.post("/", {{"expect", "100-continue"}});
  const auto exchange = next();
  exchange->inform(103, Fields().add("Link", "</a.css>"));
  Signal signal;
  exchange->when_readable(signal.callback());
  const auto& heads = client.streams[id].heads;
  client.until([&] { return heads.size() == 2; });
  EXPECT_EQ(heads[0].header("link"), "</a.css>");
  EXPECT_EQ(heads[1].status, 100);
  EXPECT_FALSE(signal.came());

  client.data(id, "a");
  client.fields(id, {{"sum", "97"}}, true);
  ASSERT_TRUE(signal.comes());
  EXPECT_FALSE(exchange->trailers());
  EXPECT_EQ(read_some(*exchange), "a");
  EXPECT_EQ(read_some(*exchange), "");
  EXPECT_EQ(exchange->trailers().value().wire(), "sum: 97\r\n");

  exchange->begin({.has_trailers = true});
  exchange->set_trailers(Fields().add("Sum", "98"));
  exchange->finish("b");
  EXPECT_EQ(client.response(id).body, "b");
  EXPECT_THAT(heads.back().headers, ElementsAre(Pair("sum", "98")));
}

TEST_F(Http2, AnUnreadBodyIsHeldToItsWindowAndHoldsUpNoOther) {
  serve_by_hand();
  Http2Client client(server->port());
  const std::size_t window = client.settings[NGHTTP2_SETTINGS_INITIAL_WINDOW_SIZE];
  std::vector<std::shared_ptr<Exchange>> slow;
  for (int i = 0; i < 20; ++i) {  // More than the connection's window.
    client.data(client.post("/"), std::string(window, 'x'));
    slow.push_back(next());
    client.settle();
    EXPECT_EQ(slow.back()->available(), window);
  }
  EXPECT_EQ(client.streams[1].window_granted, 0);
  while (slow.front()->readable()) read_some(*slow.front());
  EXPECT_TRUE(client.until([&] { return client.streams[1].window_granted == window; }));

  client.data(3, "beyond the window");
  client.settle();
  EXPECT_EQ(read_status(*slow[1]), Io::closed);
}

TEST_F(Http2, AWriterWaitsForItsWindowAndHoldsUpNoOther) {
  serve_by_hand();
  Http2Client client(server->port(), 10);
  const int slow = client.get("/");
  const auto exchange = next();
  auto writing = std::async([&] { return exchange->write(std::string(30, 'x')); });
  client.until([&] { return client.streams[slow].body.size() == 10; });
  Signal signal;
  exchange->when_writable(signal.callback());

  const int other = client.get("/");
  answer(*next(), 200, "other");
  EXPECT_EQ(client.response(other).body, "other");
  EXPECT_FALSE(exchange->writable());
  EXPECT_FALSE(signal.came());

  client.grant(slow, 100);
  EXPECT_EQ(writing.get(), Io::ok);
  EXPECT_TRUE(signal.comes());
  exchange->finish("!");
  EXPECT_EQ(client.response(slow).body, std::string(30, 'x') + "!");
}

TEST_F(Http2, ALargeFileTakesTurnsWithALaterResponse) {
  const std::string content(24 << 20, 'f');
  serve_by_hand();
  Http2Client client(server->port());
  const int large = client.get("/");
  next()->finish(file_with(content), {{"<", 0, content.size()}, {">", 0, 0}});
  const int small = client.get("/");
  answer(*next(), 200, "small");
  EXPECT_EQ(client.response(small).body, "small");
  EXPECT_FALSE(client.streams[large].ended);
  EXPECT_TRUE(client.response(large).body == "<" + content + ">");
}

TEST_F(Http2, RangesOfAFileAreServed) {
  serve([](const auto& exchange) {
    FileAnswer found = answer_file("GET", exchange->request().fields, {10, 0, "text/plain"});
    exchange->begin(std::move(found.head));
    exchange->finish(file_with("0123456789"), std::move(found.parts));
  });
  Http2Client client(server->port());
  EXPECT_EQ(client.response(client.get("/", {{"range", "bytes=2-4"}})).body, "234");
  EXPECT_THAT(client.response(client.get("/", {{"range", "bytes=0-1,8-"}})).body,
              testing::ContainsRegex("\r\n01\r\n.*\r\n89\r\n"));
}

TEST_F(Http2, AResponseThatFailsResetsItsStream) {
  serve([](const auto& exchange) {
    const std::string& path = exchange->request().target.path;
    if (path == "/unanswered") return;
    exchange->begin({.content_length = 5});
    if (path == "/shrunk") exchange->finish(file_with("ab"), {{"", 0, 5}});
    exchange->write("ab");
    if (path == "/aborted") exchange->abort();
    if (path == "/short") exchange->finish("c");
  });
  Http2Client client(server->port());
  for (const char* path : {"/aborted", "/short", "/dropped", "/shrunk"}) {
    EXPECT_EQ(client.outcome(client.get(path)).reset, NGHTTP2_INTERNAL_ERROR) << path;
  }
  EXPECT_EQ(client.response(client.get("/unanswered")).status, 500);
}

TEST_F(Http2, AResetEndsEveryWait) {
  serve_by_hand();
  Http2Client client(server->port(), 0);
  const int id = client.post("/");
  const auto exchange = next();
  auto reading = std::async([&] { return read_status(*exchange); });
  auto writing = std::async([&] { return exchange->write("x"); });
  Signal signal;
  exchange->when_readable(signal.callback());
  client.cancel(id);
  EXPECT_EQ(reading.get(), Io::closed);
  EXPECT_EQ(writing.get(), Io::closed);
  EXPECT_TRUE(signal.comes());
}

TEST_F(Http2, ABodyThatNoOneWantsIsDeclined) {
  serve([](const auto& exchange) { answer(*exchange, 403, "no"); });
  Http2Client client(server->port());
  const int id = client.post("/");
  EXPECT_EQ(client.response(id).body, "no");
  client.until([&] { return client.streams[id].reset.has_value(); });
  EXPECT_EQ(client.streams[id].reset, NGHTTP2_NO_ERROR);
}

TEST_F(Http2, ResettingStreamsDoesNotLiftTheirLimit) {
  serve_by_hand();
  Http2Client client(server->port());
  std::vector<std::shared_ptr<Exchange>> running;
  while (running.size() < 200) {
    const int id = client.get("/");
    running.push_back(next());
    client.cancel(id);
  }
  EXPECT_EQ(client.outcome(client.get("/")).reset, NGHTTP2_REFUSED_STREAM);
  running.clear();
  const int id = client.get("/");
  answer(*next(), 200, "again");
  EXPECT_EQ(client.response(id).body, "again");
}

TEST_F(Http2, SilenceTimesOutReadsWritesAndThenTheConnection) {
  options.timeout = std::chrono::seconds(1);
  serve_by_hand();
  Http2Client client(server->port(), 0);
  const int id = client.post("/");
  const auto exchange = next();
  EXPECT_EQ(read_status(*exchange), Io::timed_out);
  EXPECT_EQ(exchange->write("x"), Io::timed_out);
  EXPECT_EQ(client.outcome(id).reset, NGHTTP2_CANCEL);
  EXPECT_FALSE(client.until([] { return false; }));
  EXPECT_THAT(client.go_aways, ElementsAre(Pair(id, NGHTTP2_NO_ERROR)));
}

TEST_F(Http2, TheServerCanEndWhileAClosedConnectionLingers) {
  options.timeout = std::chrono::milliseconds(500);
  serve_echo();
  Http2Client client(server->port());
  EXPECT_FALSE(client.until([] { return false; }));
  server.reset();
}

TEST_F(Http2, ADrainSaysGoAwayAndLetsStreamsFinish) {
  serve_by_hand();
  std::optional<Http2Client> client(server->port());
  const int id = client->get("/");
  auto exchange = next();
  auto drained = std::async(
      [&] { return server->drain(std::chrono::steady_clock::now() + std::chrono::minutes(1)); });
  client->until([&] { return client->go_aways.size() == 2; });
  EXPECT_THAT(client->go_aways, ElementsAre(Key(INT32_MAX), Pair(id, NGHTTP2_NO_ERROR)));
  answer(*std::exchange(exchange, nullptr), 200, "last");
  EXPECT_EQ(client->response(id).body, "last");
  EXPECT_FALSE(client->until([] { return false; }));
  client.reset();
  EXPECT_TRUE(drained.get());
}

}  // namespace
}  // namespace cattery::http
