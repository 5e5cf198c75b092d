#include "tests/e2e/servlet/servlet_test.h"

namespace cattery::test {
namespace {

using testing::HasSubstr;

War async_war() {
  return servlet_war("async").web_xml(servlet_xml("paths", "common.Paths", {"/paths/*"}) +
                                      error_page_xml("", "/do/page"));
}

class Asyncs : public SharedServerTest {
 protected:
  static void SetUpTestSuite() { start(async_war()); }

  static Connection park(const std::string& target) {
    Connection client = server().connect();
    client.send("GET " + target + " HTTP/1.1\r\nHost: a\r\n\r\n");
    client.receive_until("parked,");
    return client;
  }
};

TEST_F(Asyncs, CompleteFromATask) {
  Connection client = server().connect();
  for (int i = 0; i < 200; ++i) {
    ASSERT_EQ(client.request("GET", "/app/do/later").body, "later");
    ASSERT_EQ(events(2), "ok, complete");
  }
}

TEST_F(Asyncs, CompletionWaitsForTheDispatchToReturn) {
  EXPECT_EQ(text("/do/atOnce"), "true|IllegalStateException");
  EXPECT_EQ(events(1), "complete");
}

TEST_F(Asyncs, MoreCanWaitThanThereAreWorkers) {
  constexpr int kClients = 250;
  std::vector<Connection> clients;
  clients.reserve(kClients);
  for (int i = 0; i < kClients; ++i) clients.push_back(park("/app/do/park"));
  for (int i = 0; i < kClients; ++i) ASSERT_EQ(get("/do/wake").status, 200);
  for (Connection& client : clients)
    EXPECT_THAT(client.receive_until("0\r\n\r\n"), HasSubstr("woken"));
}

TEST_F(Asyncs, ATimeoutShowsTheErrorPageUnlessAListenerAnswers) {
  EXPECT_EQ(get("/do/expire").body, "page for 500");
  EXPECT_EQ(events(2), "timeout, complete");
  EXPECT_EQ(get("/do/expire?handle=timeout").body, "handled");
  EXPECT_EQ(events(2), "timeout, complete");
}

TEST_F(Asyncs, ATimeoutThatMeetsTheAppsAnswerGivesOneResponse) {
  Connection client = server().connect();
  for (int i = 0; i < 300; ++i) {
    const Response completed = client.request("GET", "/app/do/race?by=complete");
    ASSERT_EQ(completed.body, completed.status == 200 ? "" : "page for 500");
    const Response dispatched = client.request("GET", "/app/do/race?by=dispatch");
    ASSERT_THAT(dispatched.body,
                testing::MatchesRegex(dispatched.status == 200 ? "ASYNC.*" : "page for 500"));
  }
}

TEST_F(Asyncs, AFailureShowsTheErrorPageUnlessAListenerAnswers) {
  for (const std::string path : {"/do/fail", "/do/failLater"}) {
    EXPECT_EQ(get(path).body, "page for 500");
    EXPECT_EQ(events(2), "error IllegalArgumentException, complete");
    EXPECT_EQ(get(path + "?handle=error").status, 202);
    EXPECT_EQ(events(2), "error IllegalArgumentException, complete");
  }
  EXPECT_EQ(get("/do/refuseLater").body, "page for 409");
}

TEST_F(Asyncs, AFailedWriteEndsTheRequest) {
  park("/app/do/park?watch");
  EXPECT_EQ(get("/do/flood").body, "true");
  EXPECT_EQ(events(2), "error IOException, complete");
}

TEST_F(Asyncs, DispatchToAPath) {
  EXPECT_EQ(text("/do/onward?to=/paths/x%3Fq"),
            "ASYNC|/app/paths/x|/app|/paths|/x|q|PATH|/paths/*|x "
            "async:/app/do/onward|/app|/do|/onward|to=/paths/x%3Fq|/do/*");
}

TEST_F(Asyncs, CanStartAgainAfterADispatch) {
  EXPECT_EQ(text("/do/twice"), "REQUEST ASYNC ASYNC ");
  EXPECT_EQ(events(2), "restart, complete");
}

TEST_F(Asyncs, ASuppliedRequestReturnsToItsOwnPath) {
  EXPECT_EQ(text("/do/viaForward"),
            "/app/do/afterForward|HttpServletRequestWrapper|/app/do/viaForward");
}

TEST_F(Asyncs, NeedTheSupportOfEveryFilter) {
  EXPECT_EQ(text("/do/support"), "true|ok");
  EXPECT_EQ(text("/do/support/filtered"), "false|IllegalStateException");
}

TEST(AsyncThreads, StartOnDemandAndEndWithTheirApp) {
  Server server;
  server.configure("deploy:\n  drain_timeout: 1s\n").start();
  server.deploy("judge", async_war());
  server.deploy("busy", async_war());
  const auto threads = [&] { return server.get("/judge/do/threads?app=busy").body; };
  EXPECT_EQ(threads(), "0");
  ASSERT_EQ(server.get("/busy/do/expire").status, 500);
  EXPECT_NE(threads(), "0");

  Connection parked = server.connect();
  parked.send("GET /busy/do/park HTTP/1.1\r\nHost: a\r\n\r\n");
  parked.receive_until("parked,\r\n");
  ASSERT_EQ(server.admin("POST", "/api/apps/busy/stop").status, 200);
  EXPECT_EQ(parked.receive_rest(), "");
  EXPECT_TRUE(eventually([&] { return threads() == "0"; }));
}

}  // namespace
}  // namespace cattery::test
