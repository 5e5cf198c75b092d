#include <list>

#include "tests/e2e/hardening/app.h"
#include "tests/support/event_app.h"
#include "tests/support/load.h"

namespace cattery::test {
namespace {

// Each test has a server of its own, with the same app twice.
class Boundary : public EventAppTest {
 protected:
  void SetUp() override { server = std::make_unique<Server>(); }

  static void start_both(std::string_view yaml = "") {
    server->configure(yaml).start();
    for (const char* name : {"app", "other"}) {
      server->deploy(name, plain_app());
      ASSERT_EQ(greeting(name), "a=[1]");
    }
  }

  static std::string greeting(std::string_view app) {
    return server->get(fmt::format("/{}/do/parameters?a=1", app)).body;
  }

  // Whatever comes of it.
  static void misuse(std::string_view call, int seed) {
    Connection client = server->connect();
    client.send(fmt::format(
        "POST /app/bad/{} HTTP/1.1\r\nHost: a\r\nX-Seed: {}\r\nCookie: a=b\r\nConnection: close\r\n"
        "Content-Type: multipart/form-data; boundary=B\r\nContent-Length: 50000\r\n\r\n{}",
        call, seed, std::string(50'000, 'x')));
    client.receive_rest();
  }

  static Connection begun(std::string_view path) {
    Connection client = server->connect();
    client.send(fmt::format("GET {} HTTP/1.1\r\nHost: a\r\n\r\n", path));
    return client;
  }

  void TearDown() override {
    EXPECT_EQ(greeting("other"), "a=[1]");
    server->deploy("app", plain_app());
    EXPECT_EQ(greeting("app"), "a=[1]");
    EXPECT_EQ(server->stop(), 0);
    server.reset();
  }
};

TEST_F(Boundary, ManyThreadsUseOneRequestPastItsEnd) {
  start_both();
  Load neighbour;
  neighbour.add("other", [] {
    if (greeting("other") != "a=[1]") throw std::runtime_error("It got another's bytes.");
    return 0;
  });
  for (int seed = 0; seed < 60; ++seed) {
    misuse("swarm", seed);
    ASSERT_EQ(events(8), "done" + repeated(", done", 7)) << seed;
  }
  EXPECT_THAT(neighbour.end(), testing::IsEmpty());
}

TEST_F(Boundary, TheStackOverflowsInsideEachCall) {
  start_both();
  for (int call = 0; call < 27; ++call) {
    misuse("overflow", call);
    ASSERT_EQ(events(1), "done") << call;
  }
}

TEST_F(Boundary, TheHeapIsFullForAWhile) {
  start_both("core: {options: [-Xmx32m]}");
  for (int round = 0; round < 2; ++round) {
    // These need new threads, which cannot attach meanwhile.
    std::vector<std::jthread> visitors(6);
    for (std::jthread& visitor : visitors) {
      visitor = std::jthread([](const std::stop_token& stop) {
        for (int i = 0; i < 5000 && !stop.stop_requested(); ++i) {
          Connection client = begun("/other/do/parameters?a=1");
          client.stop_sending();
          client.receive_rest();
        }
      });
    }
    misuse("exhaust", round);
    visitors.clear();
    EXPECT_EQ(events(1), "done");
  }
}

TEST_F(Boundary, CodeRunsAfterItsAppIsUndeployed) {
  start_both("deploy: {skip_repairs: [system-properties]}");
  misuse("bequeath", 0);
  server->admin("DELETE", "/api/apps/app");
  ASSERT_TRUE(eventually(
      [] { return !std::filesystem::exists(server->home() / "work/generations/app-1"); }));
  EXPECT_THAT(server->get("/other/bad/inherit").body,
              HasSubstr("has stopped, and loads nothing more"));
}

TEST_F(Boundary, AnAppThatHangsTakesNoOthersWorkers) {
  start_both(
      "http:\n  workers: 4\n  queue: 2\n  queue_timeout: 200ms\ndeploy: {drain_timeout: 0s, "
      "stop_timeout: 2s}");
  std::list<Connection> hanging;
  for (int i = 0; i < 40; ++i) hanging.push_back(begun("/app/bad/hang"));
  EXPECT_TRUE(eventually([] { return server->get("/app/do/parameters").status == 503; }));
  EXPECT_EQ(server->get("/app/do/parameters").header("Retry-After"), "1");
  EXPECT_EQ(server->get("/app/index.html").body, "welcome");
}

TEST_F(Boundary, SlowClientsDoNotTakeAnAppsAsyncThreads) {
  start_both();
  std::list<Connection> slow;
  for (int i = 0; i < 230; ++i) {
    slow.emplace_back(server->connect())
        .send("POST /app/bad/echo HTTP/1.1\r\nHost: a\r\nContent-Length: 1\r\n\r\n");
  }
  ASSERT_EQ(events(230), "begun" + repeated(", begun", 229));
  EXPECT_EQ(server->request("POST", "/app/bad/echo", {}, "quick").body, "quick");
  for (Connection& client : slow) {
    client.send("x");
    EXPECT_EQ(client.receive().body, "x");
  }
}

TEST_F(Boundary, IdleClientsLeaveDescriptorsForTheRest) {
  server->set_command({"prlimit", "--nofile=256", cattery_binary()});
  start_both();
  std::list<Connection> idle;
  for (int i = 0; i < 600; ++i) idle.push_back(server->connect());
  EXPECT_TRUE(eventually([] { return greeting("app") == "a=[1]"; }));
  EXPECT_TRUE(server->logs("is short of room"));
  server->deploy("app", plain_app());
}

TEST_F(Boundary, AnAppTakesEveryDescriptorForAWhile) {
  server->set_command({"prlimit", "--nofile=256", cattery_binary()});
  start_both("core: {archive_after: null}");
  // Its classes are loaded, and it is too busy to be closed for room.
  Connection control = server->connect();
  ASSERT_EQ(control.request("GET", "/app/bad/events?count=0").status, 200);
  control.send("GET /app/bad/events?count=2 HTTP/1.1\r\nHost: a\r\n\r\n");
  Connection hoarder = begun("/app/bad/hoardFiles");
  ASSERT_EQ(control.receive().body, "begun, hanging");
  control.send(
      "POST /app/bad/release HTTP/1.1\r\nHost: a\r\nExpect: 100-continue\r\nContent-Length: "
      "1\r\n\r\n");
  ASSERT_EQ(control.receive().status, 100);
  Connection waiting = begun("/other/do/parameters?a=1");
  EXPECT_TRUE(server->logs("Too many open files"));
  control.send("x");
  EXPECT_EQ(hoarder.receive().body, "failed, then Late");
  EXPECT_EQ(waiting.receive().body, "a=[1]");
}

}  // namespace
}  // namespace cattery::test
