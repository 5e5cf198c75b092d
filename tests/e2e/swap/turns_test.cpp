#include <sstream>

#include "tests/e2e/swap/swap.h"

namespace cattery::test {
namespace {

using Turns = SwapTest;

TEST_F(Turns, CallsAndFileChangesOnOneAppComeOneAfterAnother) {
  server.configure("deploy: {strategy: stop-first}").start().deploy("shop", probe_war("0"));
  server.deploy("shop", probe_war("1"));
  const auto repeat = [](auto step) {
    return std::async(std::launch::async, [step] {
      for (int i = 0; i < 8; ++i) step(std::to_string(i));
    });
  };
  std::array callers{
      repeat([&](const std::string& i) { server.deploy("shop", probe_war("a" + i)); }),
      repeat([&](const std::string& i) { server.deploy("shop", probe_war("b" + i)); }),
      repeat([&](const std::string&) { EXPECT_EQ(call("reload").status, 200); }),
      repeat([&](const std::string&) { EXPECT_EQ(call("rollback").status, 200); }),
      repeat([&](const std::string& i) {
        probe_war("file" + i).write(webapps(".next"));
        fs::rename(webapps(".next"), webapps("shop.war"));
        EXPECT_EQ(call("start").status, 200);
      })};
  for (auto& caller : callers) caller.get();
  probe_war("last").write(webapps("shop.war"));
  ASSERT_TRUE(comes_to_serve("last"));
  server.stop();

  std::istringstream lines(events());
  for (std::string start, stop; lines >> start >> stop;) {
    ASSERT_EQ("stop-" + start.substr(6), stop) << events();
  }
  EXPECT_THAT(names_in(webapps("")), ElementsAre("shop.war"));
  EXPECT_EQ(names_in(server.home() / "work/apps/shop/releases").size(), 2U);
}

TEST_F(Turns, AnotherAppDoesNotWaitHoweverManyCallsQueueOnAHungOne) {
  server.start().deploy("shop", probe_war("1"));
  sign("start-2.pause");
  auto hung = deploy_meanwhile("2");
  ASSERT_TRUE(reaches("start-2"));
  std::vector<Connection> queued;
  queued.reserve(300);
  for (int i = 0; i < 300; ++i) queued.push_back(send_admin("POST", "/api/apps/shop/start"));
  probe_war("3").write(webapps("shop.war"));

  server.deploy("other", probe_war("a"));
  probe_war("b").write(webapps("other.war"));
  EXPECT_TRUE(comes_to_serve("b", "/other"));
  EXPECT_EQ(server.admin("DELETE", "/api/apps/other").status, 200);
  EXPECT_EQ(status().at("generation"), 1);
  EXPECT_EQ(version(), "1");

  sign("start-2.go");
  EXPECT_EQ(hung.get().status, 200);
  for (Connection& each : queued) ASSERT_EQ(each.receive().status, 200);
}

TEST_F(Turns, AFileThatComesDuringAStartIsDeployedAfterIt) {
  server.start().deploy("shop", probe_war("1"));
  sign("start-2.pause");
  probe_war("2").write(webapps("shop.war"));
  ASSERT_TRUE(reaches("start-2"));
  probe_war("3").write(webapps("shop.war"));
  let_the_watcher_catch_up();
  sign("start-2.go");
  EXPECT_TRUE(comes_to_serve("3"));
  EXPECT_EQ(call("rollback").status, 200);
  EXPECT_EQ(version(), "2");
}

TEST_F(Turns, TheUsersHiddenFilesAreLeftAlone) {
  for (const char* name : {".shop.old", ".shop.war.new"}) write_file(webapps(name), "mine");
  server.start().deploy("shop", probe_war("1"));
  EXPECT_EQ(server.admin("DELETE", "/api/apps/shop").status, 200);
  EXPECT_THAT(names_in(webapps("")), ElementsAre(".shop.old", ".shop.war.new"));
}

}  // namespace
}  // namespace cattery::test
