#include <fmt/core.h>

#include <atomic>
#include <list>
#include <semaphore>
#include <thread>

#include "tests/server/http/http2_client.h"
#include "tests/server/http/wire.h"
#include "tests/support/process.h"

namespace cattery::http {
namespace {

// /hang and /other belong to two owners. /hang blocks, /read reads its body, /write never ends.
class Overload : public WireTest {
 protected:
  void SetUp() override {
    options.workers = 4;
    other_pace.owner = 1;
  }

  void TearDown() override {
    may_leave.release(1000);
    server.reset();
  }

  void start() {
    std::signal(SIGPIPE, SIG_IGN);
    server.emplace(options);
    server->serve([this](const std::shared_ptr<Exchange>& exchange) {
      const std::string& path = exchange->request().target.path;
      exchange->run(path == "/other" ? other_pace : pace, [this, exchange, path] {
        ++entered;
        if (path == "/hang") may_leave.acquire();
        if (path == "/read" && read_status(*exchange) != Io::ok) ++given_up;
        if (path != "/write") return answer(*exchange, 200, "done");
        exchange->begin({200});
        for (const std::string piece(64 << 10, 'x'); exchange->write(piece) == Io::ok;) continue;
        ++given_up;
      });
    });
  }

  // Returns once its call runs.
  void begin(std::string_view start_line, std::string_view more = "") {
    const int before = entered;
    clients.push_back(
        sent(std::string(start_line) + " HTTP/1.1\r\nHost: h\r\n" + std::string(more) + "\r\n"));
    ASSERT_TRUE(test::eventually([&] { return entered > before; }));
  }

  int status(std::string_view path) const { return connect().request("GET", path).status; }

  Pace other_pace;
  std::list<test::Connection> clients;
  std::atomic<int> entered = 0;
  std::atomic<int> given_up = 0;
  std::counting_semaphore<> may_leave{0};
};

TEST_F(Overload, AnOwnerWhoseCallsHangLeavesWorkersForTheOthers) {
  options.queue = 0;
  start();
  for (int i = 0; i < 4; ++i) begin("GET /hang");
  // Once the loops have been handed on, the calls count.
  EXPECT_TRUE(test::eventually([&] { return status("/quick") == 503; }));
  EXPECT_EQ(status("/other"), 200);
  may_leave.release(4);
  for (auto& client : clients) EXPECT_EQ(client.receive().status, 200);
  EXPECT_TRUE(test::eventually([&] { return status("/quick") == 200; }));
}

TEST_F(Overload, ARequestThatWaitsTooLongGets503) {
  options.loops = 1;
  options.queue_timeout = std::chrono::milliseconds(50);
  start();
  for (int i = 0; i < 4; ++i) begin("GET /hang");
  EXPECT_EQ(status("/quick"), 503);
  Http2Client client(server->port());
  EXPECT_EQ(client.response(client.get("/quick")).status, 503);
  EXPECT_EQ(entered, 4);
}

TEST_F(Overload, SlowClientsTakeNoWorkersAndTheOldestMakeRoom) {
  options.max_slow_clients = 10;
  start();
  for (int i = 0; i < 15; ++i) begin("POST /read", "Content-Length: 1\r\n");
  for (int i = 0; i < 5; ++i) begin("GET /write");
  EXPECT_TRUE(test::eventually([&] { return given_up == 10; })) << given_up;
  EXPECT_EQ(status("/quick"), 200);

  test::Connection& latest_upload = *std::next(clients.begin(), 14);
  latest_upload.send("x");
  EXPECT_EQ(latest_upload.receive().body, "done");
  clients.clear();
  EXPECT_TRUE(test::eventually([&] { return given_up == 19; })) << given_up;
}

TEST_F(Overload, SlowStreamsAreHeldToTheSameLimit) {
  options.max_slow_clients = 10;
  start();
  Http2Client client(server->port(), 0);
  for (int i = 0; i < 20; ++i) {
    client.post("/read");
    client.get("/write");
  }
  EXPECT_TRUE(test::eventually([&] { return given_up == 30; })) << given_up;
  EXPECT_EQ(status("/quick"), 200);
}

TEST_F(Overload, SilentConnectionsMakeRoomForNewOnes) {
  options.max_connections = 10;
  start();
  begin("GET /hang");
  std::list<test::Connection> silent;
  for (int i = 0; i < 9; ++i) silent.push_back(sent("GET / HTTP/1.1\r\nHo"));
  EXPECT_TRUE(test::eventually([&] { return status("/quick") == 200; }));
  EXPECT_TRUE(std::ranges::any_of(silent, [](test::Connection& client) {
    try {
      client.send("st: h\r\n\r\n");
      return client.receive().status != 200;
    } catch (const std::runtime_error&) {
      return true;
    }
  }));
  may_leave.release();
  EXPECT_EQ(clients.front().receive().body, "done");
}

TEST_F(Overload, StreamsThatAreNotReadCountAsConnections) {
  options.max_connections = 10;
  start();
  Http2Client hoarder(server->port(), 0);
  for (int i = 0; i < 50; ++i) hoarder.get("/quick");
  EXPECT_EQ(hoarder.outcome(21).reset, NGHTTP2_REFUSED_STREAM);
  EXPECT_TRUE(test::eventually([&] { return status("/other") == 200; }));
  EXPECT_FALSE(hoarder.until([] { return false; }));
  EXPECT_EQ(entered, 10 + 1);
}

TEST_F(Overload, ConnectionsAreProbedForVanishedClients) {
  start();
  begin("GET /hang");
  // The timer that the kernel has for each of the server's sockets.
  const std::string ours = fmt::format("sport = :{}", server->port());
  EXPECT_THAT(test::run_program({"ss", "-tno", ours}).out, testing::HasSubstr("keepalive"));
}

TEST_F(Overload, WhenEveryConnectionIsBusyANewOneGets503) {
  options.max_connections = 3;
  start();
  for (int i = 0; i < 3; ++i) begin("GET /hang");
  EXPECT_EQ(connect().receive().status, 503);
  may_leave.release(3);
  for (auto& client : clients) EXPECT_EQ(client.receive().status, 200);
}

TEST_F(Overload, AHeadThatTricklesInIsCutOffAtItsDeadline) {
  options.timeout = std::chrono::milliseconds(200);
  options.max_header_size = 1 << 20;
  start();
  auto client = sent("GET / HTTP/1.1\r\nHost: h\r\nNote: ");
  EXPECT_TRUE(test::eventually([&] {
    try {
      client.send("x");
      return false;
    } catch (const std::runtime_error&) {
      return true;
    }
  }));
  EXPECT_EQ(entered, 0);
}

TEST_F(Overload, AFloodOfResetsStartsABoundedNumberOfCalls) {
  options.workers = 1000;
  options.max_streams = 10;
  start();
  Http2Client client(server->port());
  for (int i = 0; i < 500; ++i) {
    const int id = client.get("/hang");
    if (i < 50) client.settle();
    client.cancel(id);
  }
  client.settle();
  EXPECT_EQ(status("/other"), 200);
  EXPECT_LE(entered, 2 * 10 + 1);
}

TEST_F(Overload, AnEndlessHeaderBlockEndsItsConnection) {
  start();
  Http2Client client(server->port());
  const std::string field = std::string("\0\1a\177\1", 5) + std::string(128, 'v');
  client.frame(NGHTTP2_HEADERS, 0, 1, field);
  for (int i = 0; i < 5000; ++i) client.frame(NGHTTP2_CONTINUATION, 0, 1, field);
  EXPECT_FALSE(client.until([] { return false; }));
  EXPECT_EQ(status("/quick"), 200);
}

TEST_F(Overload, AHeaderThatHpackRepeatsIsNotExpandedWithoutEnd) {
  start();
  Http2Client client(server->port());
  // GET http /, then a field of 3,000 bytes that goes into the table, and is named again and again.
  const std::string block = "\x82\x86\x84\x01\x01h\x40\x01z\x7f\xb9\x16" + std::string(3000, 'v') +
                            std::string(10'000, '\xbe');
  client.frame(NGHTTP2_HEADERS, NGHTTP2_FLAG_END_HEADERS | NGHTTP2_FLAG_END_STREAM, 1, block);
  EXPECT_FALSE(client.until([] { return false; }));
  EXPECT_EQ(entered, 0);
}

}  // namespace
}  // namespace cattery::http
