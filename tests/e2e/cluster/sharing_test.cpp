#include "tests/e2e/cluster/cluster.h"
#include "tests/support/websocket.h"

namespace cattery::test {
namespace {

TEST_F(Cluster, EveryKindOfChangeReachesTheOtherNode) {
  start_both();
  const std::string times = run(a, "create,set:user:ann,make:own:own,add:cart:1,limit:600,times");
  EXPECT_EQ(run(b, "times"), times);
  EXPECT_EQ(run(b, "get:user,get:own,add:cart:2,remove:own"), "ann ours-int");
  EXPECT_EQ(run(a, "async,names,get:cart,nest:outer:cart,limit:700"), "[cart, user] [1, 2]");
  EXPECT_EQ(run(b, "nests:outer:cart,add:cart:3,make:large:large"), "true");
  EXPECT_THAT(run(a, "nests:outer:cart,get:outer,times"),
              testing::MatchesRegex(R"(true \[\[1, 2, 3]] .*/700)"));
  EXPECT_EQ(redis.ask({"HGET", key(), "format"}), "1");
  EXPECT_NEAR(std::stoi(redis.ask({"TTL", key()})), 700 + 3600, 120);

  const std::string old = cookie;
  run(b, "rotate");
  EXPECT_EQ(run(a, "get:user"), "ann");
  EXPECT_EQ(a.get("/shop/run?exists", {{"Cookie", old}}).body, "false");

  run(a, "invalidate");
  EXPECT_EQ(run(b, "exists"), "false");
  EXPECT_EQ(redis.ask({"DBSIZE"}), "0");
  EXPECT_EQ(logged(" created\n"), 1);
  EXPECT_EQ(logged(" destroyed ann\n"), 1);
}

TEST_F(Cluster, RequestsAtBothNodesMergeByAttribute) {
  start_both();
  run(a, "create,add:left:0,nest:right:left");
  Connection slow = pause(a, "hold:left", "add-held:1,set:both:a");
  run(b, "set:other:b,set:both:b");
  resume(a);
  EXPECT_EQ(slow.receive().status, 200);
  for (const Server* node : {&a, &b}) {
    EXPECT_EQ(run(*node, "get:left,get:other,get:both"), "[0, 1] b a");
  }
  EXPECT_EQ(logged(R"("both" was changed in two places at once)"), 1);
}

TEST_F(Cluster, AChangeIsStoredBeforeTheClientHasTheResponse) {
  start_both();
  run(a, "create");
  Connection early = pause(a, "set:user:ann,close", "set:late:yes");
  EXPECT_EQ(early.receive().status, 200);
  EXPECT_EQ(run(b, "get:user,invalidate"), "ann");
  resume(a);
  ASSERT_EQ(a.stop(), 0);
  EXPECT_EQ(redis.ask({"DBSIZE"}), "0") << "An ended session never comes back.";
}

TEST_F(Cluster, WhatIsSetOutsideARequestIsStored) {
  start_both();
  run(a, "create,add:cart:1,keep");
  a.get("/shop/run?add-kept:cart:2");
  EXPECT_TRUE(eventually([&] { return run(b, "get:cart") == "[1, 2]"; }));
}

TEST_F(Cluster, AFlushInsideAnAttributesMonitorHangsNoRequest) {
  start(a);
  run(a, "create,make:list:guarded");
  const auto send = [&](const std::string& steps) {
    Connection connection = a.connect();
    connection.send(
        fmt::format("GET /shop/run?{} HTTP/1.1\r\nHost: a\r\nCookie: {}\r\n\r\n", steps, cookie));
    return connection;
  };
  Connection holder = send("flush-in:list,set:first:1");
  ASSERT_TRUE(a.logs("paused at go."));
  const int writes = logged(" writing\n");
  Connection saver = send("set:second:2");
  ASSERT_TRUE(eventually([&] { return logged(" writing\n") > writes; }));
  resume(a);
  EXPECT_EQ(holder.receive().status, 200);
  EXPECT_EQ(saver.receive().status, 200);
  EXPECT_EQ(
      redis.ask({"HEXISTS", key(), "value:first"}) + redis.ask({"HEXISTS", key(), "value:second"}),
      "11");
}

TEST_F(Cluster, AnIdThatEndedElsewhereIsNeitherChangedNorUsedAgain) {
  start_both();
  for (const Server* node : {&a, &b}) {
    node->deploy("shop", war().file("META-INF/context.xml", "<Context sessionCookiePath='/'/>"));
  }
  run(a, "create");
  Connection late = pause(a, "exists", "rotate");
  run(b, "rotate");
  resume(a);
  EXPECT_EQ(late.receive().cookie(), "");

  run(a, "exists");
  const std::string ended = cookie;
  run(b, "invalidate");
  run(a, "create");
  EXPECT_NE(cookie, ended);
}

TEST_F(Cluster, OneNodeEndsAnExpiredSessionAndNoneOneInUse) {
  start_both();
  run(a, "create,set:user:busy,limit:3600");
  Connection slow = pause(a, "limit:1", "get:user");
  cookie.clear();
  run(a, "create,set:user:idle");
  run(b, "limit:1");
  EXPECT_TRUE(eventually([&] { return logged(" destroyed idle\n") > 0; }));
  EXPECT_EQ(run(a, "exists"), "false");
  EXPECT_EQ(logged(" destroyed busy\n"), 0);
  resume(a);
  EXPECT_EQ(slow.receive().body, "busy");

  a.stop(SIGKILL);
  EXPECT_TRUE(eventually([&] { return logged(" destroyed busy\n") > 0; }));
  EXPECT_EQ(logged(" destroyed "), 2);
  EXPECT_EQ(redis.ask({"DBSIZE"}), "0");
}

TEST_F(Cluster, ANodesRedeployRestartOrUndeployLeavesTheSessions) {
  start_both();
  run(a, "create,set:user:ann,make:listener:listener,make:deep:deep");
  EXPECT_TRUE(a.logs(R"("deep" cannot move out of)"));
  EXPECT_THAT(run(a, "names"), HasSubstr("deep"));
  run(b, "set:user:bob");
  a.deploy("shop", war());
  EXPECT_EQ(run(a, "generation,get:user"), "2 bob");
  EXPECT_EQ(a.admin("POST", "/api/retired/collect").json().at(0).at("state"), "unloaded");

  run(b, "set:user:cy");
  ASSERT_EQ(a.stop(), 0);
  EXPECT_FALSE(std::filesystem::exists(a.home() / "work/apps/shop/sessions.json"));
  EXPECT_EQ(run(a.start(), "get:user"), "cy");
  a.admin("DELETE", "/api/apps/shop");
  EXPECT_EQ(run(b, "get:user"), "cy");
  EXPECT_EQ(logged(" destroyed "), 0);
}

TEST_F(Cluster, SavedSessionsMoveIntoRedisUnlessTheAppIsExcepted) {
  start(a, "  in_memory: [shop]");
  run(a, "create,set:user:ann");
  ASSERT_EQ(a.stop(), 0);
  EXPECT_EQ(redis.ask({"DBSIZE"}), "0");
  a.configure(redis.yaml()).start();
  start(b);
  EXPECT_TRUE(eventually([&] { return run(b, "exists") == "true"; }));
  EXPECT_EQ(run(b, "get:user"), "ann");
}

TEST_F(Cluster, ALoginAndALogoutHoldAtTheOtherNodeAndOpenPagesNeedNoRedis) {
  const std::string hash =
      run_program({"sh", "-c", R"(echo secret | "$0" hash-password)", optimised_binary()}).out;
  for (Server* node : {&a, &b}) {
    start(*node, "security:\n  users:\n    clerk:\n      roles: [staff]\n      password: " + hash);
    node->deploy("shop", war()
                             .classes("fixtures.security.chat")
                             .file("login.html", "log in")
                             .file("staff/a.txt", "in")
                             .web_xml(R"(
      <security-constraint>
        <web-resource-collection><url-pattern>/staff/*</url-pattern></web-resource-collection>
        <auth-constraint><role-name>staff</role-name></auth-constraint>
      </security-constraint>
      <login-config><auth-method>FORM</auth-method><form-login-config>
        <form-login-page>/login.html</form-login-page><form-error-page>/login.html</form-error-page>
      </form-login-config></login-config>)"));
  }
  cookie = a.get("/shop/staff/a.txt").cookie();
  cookie = b.request("POST", "/shop/j_security_check",
                     {{"Cookie", cookie}, {"Content-Type", "application/x-www-form-urlencoded"}},
                     "j_username=clerk&j_password=secret")
               .cookie();
  EXPECT_EQ(a.get("/shop/staff/a.txt", {{"Cookie", cookie}}).body, "in");
  WebSocket socket(a.port(), "/shop/staff/chat", {{"Cookie", cookie}});
  EXPECT_EQ(socket.receive_text(), "clerk!");
  run(b, "invalidate");
  EXPECT_EQ(socket.receive_close(), 1008);

  redis.kill();
  EXPECT_EQ(a.get("/shop/staff/a.txt", {{"Cookie", cookie}}).status, 503);
  EXPECT_EQ(a.get("/shop/plain", {{"Cookie", cookie}}).body, "plain");
}

}  // namespace
}  // namespace cattery::test
