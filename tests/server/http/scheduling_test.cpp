#include <future>
#include <semaphore>
#include <thread>

#include "tests/server/http/wire.h"

namespace cattery::http {
namespace {

constexpr std::string_view kBlock = "GET /block HTTP/1.1\r\nHost: h\r\n\r\n";

class Scheduling : public WireTest {
 protected:
  void serve_blocking() {
    serve([this](const auto& exchange) {
      if (exchange->request().target.path == "/block") {
        entered.release();
        may_leave.acquire();
      }
      answer(*exchange, 200, "done");
    });
  }

  test::Connection blocked() {
    test::Connection connection = sent(kBlock);
    entered.acquire();
    return connection;
  }

  void TearDown() override {
    may_leave.release(100);
    server.reset();
  }

  std::counting_semaphore<> entered{0};
  std::counting_semaphore<> may_leave{0};
};

TEST_F(Scheduling, TheOnlyLoopGoesOnBesideACallThatBlocks) {
  options.loops = 1;
  serve_blocking();
  auto slow = blocked();
  EXPECT_EQ(connect().request("GET", "/").body, "done");
  may_leave.release();
  EXPECT_EQ(slow.receive().body, "done");
  EXPECT_EQ(slow.request("GET", "/").body, "done");
}

TEST_F(Scheduling, CallsBeyondTheWorkersWaitAndBeyondTheQueueGet503) {
  options.loops = 1;
  options.workers = 2;
  options.queue = 1;
  serve_blocking();
  std::vector<test::Connection> clients;
  clients.push_back(blocked());
  clients.push_back(blocked());
  std::array<std::future<int>, 2> late;
  for (auto& status : late) {
    status =
        std::async(std::launch::async, [this] { return connect().request("GET", "/").status; });
  }
  const auto answered = [](const auto& status) {
    return status.wait_for(std::chrono::milliseconds(1)) == std::future_status::ready;
  };
  while (std::ranges::none_of(late, answered)) continue;

  may_leave.release(2);
  EXPECT_THAT((std::array{late[0].get(), late[1].get()}), testing::UnorderedElementsAre(200, 503));
  for (auto& client : clients) EXPECT_EQ(client.receive().status, 200);
}

// The first call holds the only loop in its handler, so that the others arrive as one batch.
TEST_F(Scheduling, AResponseDoesNotWaitForALaterCallOfItsBatch) {
  options.loops = 1;
  std::signal(SIGPIPE, SIG_IGN);
  std::binary_semaphore all_sent{0};
  server.emplace(options);
  server->serve([&](const std::shared_ptr<Exchange>& exchange) {
    const std::string path = exchange->request().target.path;
    if (path == "/gate") {
      entered.release();
      all_sent.acquire();
    }
    exchange->run(pace, [this, exchange, path] {
      if (path == "/block") may_leave.acquire();
      answer(*exchange, 200, path);
    });
  });
  std::vector<test::Connection> clients;
  for (int i = 0; i < 5; ++i) clients.emplace_back(connect()).request("GET", "/");
  clients[0].send("GET /gate HTTP/1.1\r\nHost: h\r\n\r\n");
  entered.acquire();
  clients[1].send("GET /a HTTP/1.1\r\nHost: h\r\n\r\nGET /b HTTP/1.1\r\nHost: h\r\n\r\n");
  clients[2].send("GET /last HTTP/1.0\r\n\r\n");
  clients[3].send(kBlock);
  clients[4].send("GET /c HTTP/1.1\r\nHost: h\r\n\r\n");
  all_sent.release();

  EXPECT_EQ(clients[0].receive().body, "/gate");
  EXPECT_EQ(clients[1].receive().body, "/a");
  EXPECT_EQ(clients[1].receive().body, "/b");
  EXPECT_THAT(clients[2].receive_rest(), testing::EndsWith("/last"));
  EXPECT_EQ(clients[4].receive().body, "/c");
  may_leave.release();
  EXPECT_EQ(clients[3].receive().body, "/block");
  server.reset();
}

TEST_F(Scheduling, AnExchangeOutlivesItsCall) {
  std::promise<std::shared_ptr<Exchange>> handed;
  serve([&](const auto& exchange) { handed.set_value(exchange); });
  auto client = sent("POST / HTTP/1.1\r\nHost: h\r\nContent-Length: 1\r\n\r\n");
  const std::shared_ptr<Exchange> exchange = handed.get_future().get();
  handed = {};

  std::array<char, 1> body{};
  client.send("x");
  EXPECT_EQ(exchange->read(body).size, 1U);
  answer(*exchange, 200, {body.data(), 1});
  EXPECT_EQ(client.receive().body, "x");
  EXPECT_EQ(exchange->write("late"), Io::closed);
}

TEST_F(Scheduling, AnAbortEndsTheWaitOfAnotherThread) {
  std::promise<Io> outcome;
  serve([&](const auto& exchange) {
    const std::jthread aborter([exchange] { exchange->abort(); });
    std::array<char, 1> body{};
    outcome.set_value(exchange->read(body).status);
  });
  auto client = sent("POST / HTTP/1.1\r\nHost: h\r\nContent-Length: 1\r\n\r\n");
  EXPECT_EQ(outcome.get_future().get(), Io::closed);
  EXPECT_EQ(client.receive_rest(), "");
  server.reset();
}

TEST_F(Scheduling, NoRequestIsLostWhileLoopsChangeThreads) {
  serve([](const auto& exchange) {
    const std::string& path = exchange->request().target.path;
    if (path.ends_with("00")) std::this_thread::sleep_for(std::chrono::milliseconds(3));
    answer(*exchange, 200, path);
  });
  std::vector<std::jthread> clients;
  clients.reserve(16);
  for (int id = 1; id <= 16; ++id) {
    clients.emplace_back([this, id] {
      auto client = connect();
      for (int i = 0; i < 500; ++i) {
        const std::string path = "/" + std::to_string(id * 1007 + i);
        ASSERT_EQ(client.request("GET", path).body, path);
      }
    });
  }
}

TEST_F(Scheduling, DrainingWaitsForTheCallsUnderWay) {
  serve_blocking();
  auto slow = blocked();
  EXPECT_FALSE(server->drain(std::chrono::steady_clock::now()));
  may_leave.release();
  EXPECT_EQ(slow.receive().header("Connection"), "close");
  slow.stop_sending();
  EXPECT_TRUE(server->drain(std::chrono::steady_clock::now() + std::chrono::minutes(1)));
}

TEST(PaceTest, TakesTwoSlowCallsToTurnSlowAndRecovers) {
  Pace pace;
  pace.record(true);
  EXPECT_FALSE(pace.slow());
  for (int i = 0; i < 100; ++i) pace.record(true);
  EXPECT_TRUE(pace.slow());
  for (int i = 0; i < 8; ++i) pace.record(false);
  EXPECT_FALSE(pace.slow());
}

}  // namespace
}  // namespace cattery::http
