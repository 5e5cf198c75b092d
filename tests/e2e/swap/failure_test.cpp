#include "tests/e2e/swap/swap.h"

namespace cattery::test {
namespace {

using Failing = SwapTest;

TEST_P(EachStrategy, AReleaseThatFailsLeavesTheOldOneServingAlsoAfterARestart) {
  server.start().deploy("shop", probe_war("1"));
  sign("start-bad.fail");
  sign("start-bad.pause");
  auto deploy = deploy_meanwhile("bad");
  ASSERT_TRUE(reaches("start-bad"));
  Connection meanwhile = send_request();
  sign("start-bad.go");
  const Response refused = deploy.get();
  EXPECT_EQ(refused.status, 422);
  EXPECT_THAT(refused.body, HasSubstr("told to fail at start-bad"));
  EXPECT_THAT(refused.body,
              HasSubstr(overlaps() ? "generation 1 keeps serving"
                                   : "the old release serves again, as generation 3"));
  EXPECT_EQ(meanwhile.receive().body, "1");
  EXPECT_THAT(names_in(webapps("")), ElementsAre("shop.war"));

  sign("start-worse.fail");
  probe_war("worse").write(webapps("shop.war"));
  EXPECT_TRUE(comes_to_fail_with("told to fail at start-worse"));
  EXPECT_EQ(version(), "1");
  EXPECT_TRUE(only_the_serving_loader_stays());

  restart();
  EXPECT_EQ(version(), "1");
  EXPECT_EQ(status().at("state"), "serving");
  EXPECT_THAT(last_error(), HasSubstr("told to fail at start-worse"));
  unsign("start-worse.fail");
  EXPECT_EQ(call("reload").status, 200);
  EXPECT_EQ(version(), "worse");
  EXPECT_EQ(last_error(), "");
}

TEST_P(EachStrategy, AReleaseThatHangsLeavesTheOldOneServingAlsoAfterARestart) {
  server.start().deploy("shop", probe_war("1"));
  configure("start_timeout: 300ms");
  sign("start-hung.pause");
  const Response refused = server.try_deploy("shop", probe_war("hung"));
  EXPECT_EQ(refused.status, 422);
  EXPECT_THAT(refused.body, HasSubstr("Its start did not end within 0.3 s"));
  EXPECT_EQ(version(), "1");

  const std::string log = server.log();
  probe_war("hung").write(webapps("shop.war"));
  EXPECT_TRUE(eventually(
      [&] { return server.log().find("Its start did not end", log.size()) != std::string::npos; }));
  EXPECT_EQ(version(), "1");
  EXPECT_TRUE(only_the_serving_loader_stays());

  configure("");
  restart();
  EXPECT_EQ(version(), "1");
  EXPECT_THAT(last_error(), HasSubstr("Its start hung the last time"));
  sign("start-hung.go");
  EXPECT_EQ(call("reload").status, 200);
  EXPECT_EQ(version(), "hung");
}

TEST_P(EachStrategy, SigtermEndsAHungStartAndStopsWhatServes) {
  configure("stop_timeout: 300ms, drain_timeout: 300ms");
  server.start().deploy("shop", probe_war("1"));
  sign("start-2.pause");
  auto deploy = deploy_meanwhile("2");
  ASSERT_TRUE(reaches("start-2"));
  EXPECT_EQ(server.stop(), 0);
  EXPECT_THAT(deploy.get().body, HasSubstr("The server is stopping"));
  EXPECT_EQ(events(), "start-1\nstop-1\n");
  EXPECT_THAT(names_in(webapps("")), ElementsAre("shop.war"));
  server.start();
  EXPECT_EQ(version(), "1");
}

TEST_F(Failing, SigtermLetsTheRequestsThatStopFirstHoldsEnd) {
  server.configure("deploy: {strategy: stop-first}").start().deploy("shop", probe_war("1"));
  sign("start-2.pause");
  auto deploy = deploy_meanwhile("2");
  ASSERT_TRUE(reaches("start-2"));
  Connection held = send_request();
  server.signal(SIGTERM);
  ASSERT_TRUE(server.logs("Stopping:"));
  sign("start-2.go");
  EXPECT_EQ(held.receive().body, "2");
  held.stop_sending();
  EXPECT_EQ(deploy.get().status, 200);
  EXPECT_EQ(server.wait(), 0);
  EXPECT_EQ(events(), "start-1\nstop-1\nstart-2\nstop-2\n");
}

TEST_F(Failing, AStartThatTheServerDidNotOutliveIsTriedAgainOnceTheOldReleaseServes) {
  server.configure("deploy: {stop_timeout: 300ms}").start().deploy("shop", probe_war("1"));
  sign("start-2.pause");
  probe_war("2").write(webapps("shop.war"));
  for (const int signal : {SIGKILL, SIGTERM}) {
    ASSERT_TRUE(reaches("start-2"));
    server.stop(signal);
    unsign("start-2.reached");
    server.start();
    EXPECT_EQ(version(), "1");
  }
  sign("start-2.go");
  EXPECT_TRUE(comes_to_serve("2"));
}

TEST_F(Failing, AFileReplacedWhileTheServerWasDownStartsWithoutTheOldRelease) {
  server.start().deploy("shop", probe_war("1"));
  server.stop();
  probe_war("2").write(webapps("shop.war"));
  server.start();
  EXPECT_EQ(events(), "start-1\nstop-1\nstart-2\n");
}

TEST_F(Failing, StopFirstSaysSoIfTheOldReleaseFailsToo) {
  server.configure("deploy: {strategy: stop-first}").start().deploy("shop", probe_war("1"));
  sign("start-1.fail");
  sign("start-2.fail");
  EXPECT_EQ(server.try_deploy("shop", probe_war("2")).status, 422);
  EXPECT_EQ(status().at("state"), "failed");
  EXPECT_EQ(version(), "404");
  EXPECT_THAT(server.log(), HasSubstr("the release that was serving did not start again"));
  unsign("start-1.fail");
  EXPECT_EQ(call("start").status, 200);
  EXPECT_EQ(version(), "1");
}

TEST_F(Failing, AKillWhileTheOldGenerationDrainsLeavesTheNewRelease) {
  server.start().deploy("shop", probe_war("1"));
  const Connection draining = paused_request("a");
  server.deploy("shop", probe_war("2"));
  server.stop(SIGKILL);
  server.start();
  EXPECT_EQ(version(), "2");
  EXPECT_THAT(names_in(server.home() / "work/generations"), ElementsAre("shop-1"));
}

}  // namespace
}  // namespace cattery::test
