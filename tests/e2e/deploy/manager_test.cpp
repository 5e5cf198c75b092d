#include "tests/support/probe.h"

namespace cattery::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

class Manager : public ProbeTest {
 protected:
  void SetUp() override {
    write_file(server.home() / "work/admin.token", "secret");
    server.start();
  }

  Response ask(std::string_view method, const std::string& command, Headers headers = {},
               std::string_view body = {}) const {
    headers.emplace_back("Authorization", "Basic YWRtaW46c2VjcmV0");
    return Connection(server.admin_port())
        .request(method, "/manager/text/" + command, headers, body);
  }
  std::string get(const std::string& command) const { return ask("GET", command).body; }
  std::string put(const std::string& query, const War& war) const {
    return ask("PUT", "deploy?" + query, {}, war.bytes()).body;
  }
  std::string listed() const { return get("list").substr(get("list").find('\n') + 1); }
};

TEST_F(Manager, TakesOnlyTheAdminsPasswordAndNoOtherSitesCalls) {
  for (const char* wrong :
       {"", "Basic YWRtaW46c2VjcmU=", "Basic cm9vdDpzZWNyZXQ=", "Bearer secret"}) {
    const Response refusal = Connection(server.admin_port())
                                 .request("GET", "/manager/text/list", {{"Authorization", wrong}});
    EXPECT_EQ(refusal.status, 401);
    EXPECT_THAT(*refusal.header("WWW-Authenticate"), StartsWith("Basic "));
  }
  put("path=/shop", probe_war("1"));
  EXPECT_EQ(ask("GET", "undeploy?path=/shop", {{"Sec-Fetch-Site", "same-site"}}).status, 403);
  EXPECT_EQ(ask("HEAD", "undeploy?path=/shop").status, 405);
  EXPECT_EQ(ask("OPTIONS", "undeploy?path=/shop").status, 200);
  EXPECT_EQ(version(), "1");
}

TEST_F(Manager, DeploysOverAnAppOnlyWhenToldTo) {
  EXPECT_EQ(put("path=%2Fa%2Fb", probe_war("1")),
            "OK - Deployed application at context path [/a/b]\n");
  EXPECT_EQ(put("path=/a/b", probe_war("2")), "FAIL - Application already exists at path [/a/b]\n");
  EXPECT_THAT(put("path=/a/b&update=true", War().file("WEB-INF/web.xml", "<")),
              testing::MatchesRegex("FAIL - [^\n]*keeps serving[^\n]*web.xml[^\n]*\n"));
  EXPECT_EQ(version("/a/b"), "1");
  EXPECT_THAT(put("path=/a/b&update=true", probe_war("2")), StartsWith("OK"));
  EXPECT_EQ(version("/a/b"), "2");

  const std::string file = server.home() / "my shop##7.war";
  probe_war("3").write(file);
  const std::string war = "war=file:" + server.home().string() + "/my+shop%23%237.war";
  EXPECT_EQ(get("deploy?" + war), "OK - Deployed application at context path [/my shop##7]\n");
  EXPECT_EQ(get("deploy?path=/&" + war), "OK - Deployed application at context path [/]\n");
  EXPECT_EQ(listed(), "/:running:0:ROOT\n/a/b:running:0:a#b\n/my shop:running:0:my shop##7\n");
}

TEST_F(Manager, AScriptForParallelDeploymentNeverStopsTheNewVersion) {
  put("path=/shop", probe_war("plain"));
  EXPECT_EQ(put("path=/shop&version=1", probe_war("1")),
            "OK - Deployed application at context path [/shop##1]\n");
  put("path=/shop%23%232", probe_war("2"));
  EXPECT_EQ(listed(), "/shop:running:0:shop##2\n/shop:stopped:0:shop##1\n/shop:stopped:0:shop\n");
  EXPECT_EQ(get("reload?path=/shop&version=1"), "FAIL - No context exists named [/shop##1]\n");
  for (const std::string old : {"path=/shop", "path=/shop&version=1"}) {
    EXPECT_THAT(get("stop?" + old), StartsWith("OK"));
    EXPECT_THAT(get("undeploy?" + old), StartsWith("OK"));
    EXPECT_THAT(get("stop?" + old), StartsWith("FAIL - No context exists"));
    EXPECT_THAT(get("undeploy?" + old), StartsWith("FAIL - No context exists"));
  }
  EXPECT_EQ(listed(), "/shop:running:0:shop##2\n");
  EXPECT_EQ(status().at("generation"), 3);
  EXPECT_THAT(get("undeploy?path=/shop&version=2"), StartsWith("OK"));
  EXPECT_EQ(version(), "404");
}

TEST_F(Manager, TheVersionThatServesNeedNotBeTheLatest) {
  put("path=/shop&version=1", probe_war("1"));
  War().file("WEB-INF/web.xml", "<").write(webapps("shop##2.war"));
  ASSERT_TRUE(eventually([&] { return !last_error().empty(); }));
  EXPECT_EQ(listed(), "/shop:running:0:shop##1\n/shop:stopped:0:shop##2\n");
  for (const char* command : {"sessions?path=/shop&version=1", "stop?path=/shop&version=2",
                              "undeploy?path=/shop&version=2"}) {
    EXPECT_THAT(get(command), StartsWith("OK"));
    EXPECT_EQ(version(), "1");
  }

  put("path=/shop&version=3", probe_war("3"));
  for (const char* command : {"stop?path=/shop&version=3", "undeploy?path=/shop&version=3",
                              "start?path=/shop&version=1"}) {
    EXPECT_THAT(get(command), StartsWith("OK"));
  }
  EXPECT_EQ(version(), "1");
  call("rollback");
  EXPECT_EQ(listed(), "/shop:running:0:shop##3\n/shop:stopped:0:shop##1\n");
}

TEST_F(Manager, CountsSessionsAcrossAReload) {
  put("path=/shop",
      War()
          .file("index.jsp", "hello")
          .web_xml("<session-config><session-timeout>7</session-timeout></session-config>"));
  const std::string first = server.get("/shop/").cookie();
  server.get("/shop/");
  get("reload?path=/shop");
  server.get("/shop/", {{"Cookie", first}});
  server.get("/shop/");
  EXPECT_TRUE(eventually([&] { return listed() == "/shop:running:3:shop\n"; })) << listed();
  EXPECT_EQ(get("sessions?path=/shop"),
            "OK - Session information for application at context path [/shop]\n"
            "Default maximum session inactive interval is [7] minutes\n"
            "Inactive for [<1] minutes: [3] sessions\n");
}

TEST_F(Manager, NamesEachLeak) {
  server.configure("deploy: {skip_repairs: [system-properties]}");
  EXPECT_EQ(get("findleaks"), "");
  EXPECT_THAT(get("findleaks?statusLine=true"), StartsWith("OK - No memory leaks"));
  server.deploy("leaky", War().classes("fixtures.servlet.common").classes("fixtures.hardening"));
  server.get("/leaky/bad/bequeath");
  get("reload?path=/leaky");
  EXPECT_TRUE(eventually([&] { return get("findleaks") == "/leaky\n"; }));
}

TEST_F(Manager, WhatItCannotDoIsAFailureOnOneLine) {
  for (const auto& [command, cause] :
       {std::pair{"vminfo", "Unknown command [/vminfo]"},
        {"stop", "Invalid context path"},
        {"stop?path=shop", "Invalid context path [shop]"},
        {"stop?path=/none", "No context exists named [/none]"},
        {"stop?path=/../conf", "cannot name an app"},
        {"stop?path=/a//b", "Invalid context path"},
        {"stop?path=/a%0AOK", "cannot name an app"},
        {"stop?path=%", "stray %"},
        {"deploy?path=/a", "PUT the WAR"},
        {"deploy?path=/a&config=file:/a.xml", "no parameter config"}}) {
    const Response response = ask("GET", command);
    EXPECT_EQ(response.status, 200);
    EXPECT_THAT(response.body,
                testing::AllOf(testing::MatchesRegex("FAIL - [^\n]*\n"), HasSubstr(cause)));
  }
  EXPECT_THAT(put("path=/a&version=../../x", probe_war("1")), HasSubstr("cannot name an app"));
}

}  // namespace
}  // namespace cattery::test
