#include <atomic>
#include <boost/algorithm/string/replace.hpp>

#include "tests/e2e/swap/swap.h"

namespace cattery::test {
namespace {

using StopFirst = SwapTest;

TEST_P(EachStrategy, RequestsInFlightEndOnTheirOwnVersionWithItsOwnClasses) {
  const std::string late = class_bytes("fixtures.deploy.Probe$Late");
  const std::string large(32 << 20, 'a');
  server.start().deploy("shop", probe_war("1")
                                    .file("WEB-INF/classes/fixtures/deploy/Probe$Late.class",
                                          boost::replace_first_copy(late, "%1$s", "v.%s"))
                                    .file("large.txt", large));
  Connection blocking = paused_request("a");
  Connection async = paused_request("b", "async");
  Connection download = server.connect();
  download.send("GET /shop/large.txt HTTP/1.1\r\nHost: a\r\nConnection: close\r\n\r\n");
  download.receive_until("\r\n\r\n");
  Connection upload = server.connect();
  upload.send(
      "POST /shop/probe/echo HTTP/1.1\r\nHost: a\r\nContent-Length: 4\r\n"
      "Expect: 100-continue\r\n\r\n");
  ASSERT_EQ(upload.receive().status, 100);

  auto deploy = deploy_meanwhile("2");
  ASSERT_TRUE(eventually([&] { return server.admin("GET", "/api/retired").body != "[]\n"; }));
  Connection newer = send_request();
  if (overlaps()) {
    EXPECT_EQ(deploy.get().status, 200);
    EXPECT_EQ(version(), "2");
  }
  sign("a.go");
  EXPECT_EQ(blocking.receive().body, "v.1");
  upload.send("body");
  EXPECT_EQ(upload.receive().body, "body");
  EXPECT_EQ(events(), overlaps() ? "start-1\nstart-2\n" : "start-1\n");
  sign("b.go");
  EXPECT_EQ(async.receive().body, "v.1");
  EXPECT_EQ(newer.receive().body, "2");
  EXPECT_EQ(blocking.request("GET", "/shop/probe/version").body, "2");

  EXPECT_TRUE(only_the_serving_loader_stays());
  EXPECT_TRUE(download.receive_rest() == large);
  EXPECT_THAT(server.log(), testing::Not(HasSubstr("cut off")));
}

TEST_P(EachStrategy, WhatOverstaysTheDrainIsCutOffAndItsLoaderGoes) {
  configure("drain_timeout: 200ms");
  server.start().deploy("shop", probe_war("1"));
  std::vector<Connection> stuck;
  for (const char* kind : {"pause", "async", "never"}) stuck.push_back(paused_request(kind, kind));
  stuck.push_back(server.connect());
  stuck.back().send(
      "POST /shop/probe/echo HTTP/1.1\r\nHost: a\r\nContent-Length: 4\r\n"
      "Expect: 100-continue\r\n\r\n");
  ASSERT_EQ(stuck.back().receive().status, 100);

  server.deploy("shop", probe_war("2"));
  EXPECT_EQ(version(), "2");
  for (Connection& each : stuck) EXPECT_EQ(each.receive_rest(), "");
  EXPECT_TRUE(server.logs("generation 1 still has requests after 0.2 s. They are cut off."));
  EXPECT_TRUE(only_the_serving_loader_stays());
  EXPECT_THAT(events(), HasSubstr("stop-1"));
  EXPECT_EQ(version(), "2");
}

TEST_P(EachStrategy, AStopThatHangsDelaysTheNewReleaseOnlyByItsTimeout) {
  configure("stop_timeout: 200ms");
  server.start().deploy("shop", probe_war("1"));
  sign("stop-1.pause");
  server.deploy("shop", probe_war("2"));
  EXPECT_EQ(version(), "2");
  EXPECT_TRUE(server.logs("generation 1 has not stopped after 0.2 s"));
  EXPECT_TRUE(only_the_serving_loader_stays());
}

TEST_F(StopFirst, NeverRunsTwoGenerationsAtOnce) {
  const auto owner = [](std::string_view version) {
    return probe_war(
        version, "<listener><listener-class>fixtures.deploy.PortOwner</listener-class></listener>");
  };
  server.start().deploy("shop", owner("1"));
  EXPECT_THAT(server.try_deploy("shop", owner("clash")).body, HasSubstr("BindException"));

  server.configure("deploy: {strategy: stop-first}");
  server.deploy("shop", owner("2"));
  unsign("events");
  EXPECT_EQ(call("reload").status, 200);
  owner("3").write(webapps("shop.war"));
  ASSERT_TRUE(comes_to_serve("3"));
  sign("start-bad.fail");
  EXPECT_EQ(server.try_deploy("shop", owner("bad")).status, 422);
  EXPECT_EQ(call("rollback").status, 200);
  EXPECT_EQ(version(), "2");
  EXPECT_EQ(events(), "stop-2\nstart-2\nstop-2\nstart-3\nstop-3\nstart-3\nstop-3\nstart-2\n");
}

TEST_F(StopFirst, WaitsForAGenerationThatAnEarlierOverlapLeftDraining) {
  server.start().deploy("shop", probe_war("1"));
  Connection slow = paused_request("a");
  server.deploy("shop", probe_war("2"));
  server.configure("deploy: {strategy: stop-first}");
  auto deploy = deploy_meanwhile("3");
  EXPECT_TRUE(eventually([&] { return events().ends_with("stop-2\n"); }));
  sign("a.go");
  EXPECT_EQ(slow.receive().body, "1");
  EXPECT_EQ(deploy.get().status, 200);
  EXPECT_EQ(events(), "start-1\nstart-2\nstop-2\nstop-1\nstart-3\n");
}

TEST_F(StopFirst, AnswersTheRequestsThatItCannotHoldWith503) {
  server.configure("http:\n  workers: 2\n  queue: 3\ndeploy: {strategy: stop-first}");
  server.start().deploy("shop", probe_war("1"));
  server.deploy("other", probe_war("other"));
  sign("start-2.pause");
  auto deploy = deploy_meanwhile("2");
  ASSERT_TRUE(reaches("start-2"));

  std::atomic<int> refused = 0;
  std::vector<std::future<std::string>> answers(8);
  for (auto& answer : answers) {
    answer = std::async(std::launch::async, [&] {
      const Response response = server.get("/shop/probe/version");
      if (response.status != 503) return response.body;
      ++refused;
      return "again in " + response.header("Retry-After").value_or("");
    });
  }
  EXPECT_TRUE(eventually([&] { return refused == 3; }));
  EXPECT_EQ(version("/other"), "other");
  sign("start-2.go");
  std::multiset<std::string> all;
  for (auto& answer : answers) all.insert(answer.get());
  EXPECT_EQ(deploy.get().status, 200);
  EXPECT_EQ(all.count("2"), 5U);
  EXPECT_EQ(all.count("again in 1"), 3U);
}

}  // namespace
}  // namespace cattery::test
