#include <fcntl.h>

#include <future>
#include <semaphore>

#include "server/http/error_page.h"
#include "tests/server/http/wire.h"
#include "tests/support/files.h"

namespace cattery::http {
namespace {

using ResponseFraming = WireTest;
using testing::EndsWith;
using testing::HasSubstr;

constexpr std::string_view kGet = "GET / HTTP/1.1\r\nHost: h\r\n\r\n";

TEST_F(ResponseFraming, AStreamIsChunkedOrEndedByClosing) {
  serve([](const auto& exchange) {
    exchange->begin({});
    exchange->write("ab");
    exchange->write("");
    exchange->finish("c");
  });
  EXPECT_THAT(sent(kGet).receive_until("0\r\n\r\n"),
              EndsWith("Transfer-Encoding: chunked\r\n\r\n2\r\nab\r\n1\r\nc\r\n0\r\n\r\n"));
  EXPECT_THAT(sent("GET / HTTP/1.0\r\nConnection: keep-alive\r\n\r\n").receive_rest(),
              EndsWith("Connection: close\r\n\r\nabc"));
}

TEST_F(ResponseFraming, AnOldClientIsKeptOnlyIfItAsks) {
  serve_echo();
  auto client = sent("GET /a HTTP/1.0\r\nConnection: keep-alive\r\n\r\nGET /b HTTP/1.0\r\n\r\n");
  EXPECT_EQ(client.receive().header("Connection"), "keep-alive");
  EXPECT_THAT(client.receive_rest(), EndsWith("/b"));
}

TEST_F(ResponseFraming, SomeAnswersHaveNoBody) {
  serve([](const auto& exchange) {
    answer(*exchange, std::stoi(exchange->request().target.path.substr(1)), "text");
  });
  auto client = connect();
  EXPECT_EQ(client.request("HEAD", "/200").header("Content-Length"), "4");
  EXPECT_EQ(client.request("GET", "/204").header("Content-Length"), std::nullopt);
  EXPECT_EQ(client.request("GET", "/205").header("Content-Length"), "0");
  EXPECT_EQ(client.request("GET", "/304").status, 304);
  const test::Response last = client.request("GET", "/200");
  EXPECT_EQ(last.body, "text");
  EXPECT_THAT(*last.header("Date"), testing::MatchesRegex("..., .. ... 20.. ..:..:.. GMT"));
}

TEST_F(ResponseFraming, AStatedLengthIsNeverOverrunAndAShortfallCloses) {
  serve([](const auto& exchange) {
    exchange->begin({200, {}, 3});
    exchange->finish(exchange->request().target.path);
  });
  auto client = connect();
  EXPECT_EQ(client.request("GET", "/long").body, "/lo");
  client.send(kGet);
  EXPECT_THAT(client.receive_rest(), EndsWith("Content-Length: 3\r\n\r\n/"));
}

TEST_F(ResponseFraming, AnExchangeThatIsDroppedFailsVisibly) {
  serve([](const auto& exchange) {
    if (exchange->request().target.path == "/unanswered") return;
    exchange->begin({});
    exchange->write("half");
  });
  auto client = connect();
  EXPECT_EQ(client.request("GET", "/unanswered").status, 500);
  client.send(kGet);
  EXPECT_THAT(client.receive_rest(), EndsWith("4\r\nhalf\r\n"));
}

TEST_F(ResponseFraming, ALargeAnswerIsFinishedWithoutWaitingForTheClient) {
  const test::TempDir folder;
  const std::string large(30 << 20, 'x');
  test::write_file(folder / "file", "0123" + large);
  std::counting_semaphore finished(0);
  serve([&](const auto& exchange) {
    exchange->begin({});
    if (exchange->request().target.path == "/") {
      exchange->finish(large);
    } else {
      exchange->finish(OpenFile(::open((folder / "file").c_str(), O_RDONLY)),
                       {{"<", 1, 2}, {"|", 4, large.size()}, {">", 0, 0}});
    }
    finished.release();
  });
  auto client = connect();
  for (const auto& [path, body] : {std::pair("/", large), {"/file", "<12|" + large + ">"}}) {
    client.send(std::string("GET ") + path + " HTTP/1.1\r\nHost: h\r\n\r\n");
    finished.acquire();
    EXPECT_TRUE(client.receive().body == body);
  }
}

TEST_F(ResponseFraming, AWriterWaitsForAClientThatDoesNotReadUntilItTimesOut) {
  options.timeout = std::chrono::milliseconds(200);
  std::promise<std::pair<Io, int>> outcome;
  serve([&](const auto& exchange) {
    const std::string megabyte(1 << 20, 'x');
    Io status = Io::ok;
    int written = 0;
    while (written < 1000 && (status = exchange->write(megabyte)) == Io::ok) ++written;
    outcome.set_value({status, written});
  });
  const auto client = sent(kGet);
  const auto [status, megabytes] = outcome.get_future().get();
  EXPECT_EQ(status, Io::timed_out);
  EXPECT_LT(megabytes, 64);
  server.reset();
}

TEST_F(ResponseFraming, UsersTextStaysText) {
  serve([](const auto& exchange) {
    Fields fields;
    send_error(*exchange, 404, "<script>", fields.add("Note", "a\r\nSet-Cookie: b"));
  });
  const test::Response response = connect().request("GET", "/");
  EXPECT_EQ(response.header("Note"), "a  Set-Cookie: b");
  EXPECT_THAT(response.body, HasSubstr("&#60;script&#62;"));
}

}  // namespace
}  // namespace cattery::http
