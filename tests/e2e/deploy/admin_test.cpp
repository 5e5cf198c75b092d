#include "tests/support/probe.h"

namespace cattery::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;
using Admin = ProbeTest;

std::string error_of(const Response& response) {
  return response.json().at("error").as_string().c_str();
}

TEST_F(Admin, OnlyTheProbesAreOpen) {
  server.start();
  Connection client(server.admin_port());
  EXPECT_EQ(client.request("GET", "/healthz").status, 200);
  EXPECT_EQ(client.request("GET", "/readyz").status, 200);
  for (const std::string& given : {std::string(), std::string("Bearer"), std::string("Bearer x"),
                                   "Bearer " + server.token() + "0", "Basic " + server.token()}) {
    const Response refused =
        client.request("PUT", "/api/apps/shop", {{"Authorization", given}}, probe_war("1").bytes());
    EXPECT_EQ(refused.status, 401) << given;
    EXPECT_THAT(error_of(refused), HasSubstr("work/admin.token"));
  }
  EXPECT_EQ(client.request("GET", "/api/apps").status, 401);
  EXPECT_EQ(server.get("/api/apps").status, 404);
  EXPECT_TRUE(fs::is_empty(webapps("")));

  const std::string token = server.token();
  EXPECT_EQ(fs::status(server.home() / "work/admin.token").permissions(),
            fs::perms::owner_read | fs::perms::owner_write);
  EXPECT_THAT(server.log(), Not(HasSubstr(token)));
  server.stop();
  EXPECT_EQ(server.start().token(), token);
}

TEST_F(Admin, EachCallHasItsEffectWhenItReturns) {
  server.start();
  const Response created = server.try_deploy("shop", probe_war("1"));
  EXPECT_EQ(created.status, 201);
  EXPECT_EQ(created.json().at("name"), "shop");
  EXPECT_EQ(created.json().at("path"), "/shop");
  EXPECT_EQ(created.json().at("state"), "serving");
  EXPECT_EQ(created.json().at("generation"), 1);
  EXPECT_EQ(version(), "1");

  const std::string second = probe_war("2").bytes();
  EXPECT_EQ(server.admin("PUT", "/api/apps/shop", second).status, 200);
  EXPECT_EQ(version(), "2");
  EXPECT_EQ(read_file(webapps("shop.war")), second);

  EXPECT_EQ(call("reload").json().at("generation"), 3);
  EXPECT_EQ(call("stop").json().at("state"), "stopped");
  EXPECT_EQ(version(), "404");
  EXPECT_EQ(call("reload").status, 409);
  EXPECT_EQ(call("start").json().at("generation"), 4);
  EXPECT_EQ(call("start").json().at("generation"), 4);
  EXPECT_EQ(version(), "2");

  EXPECT_EQ(server.admin("DELETE", "/api/apps/shop").status, 200);
  EXPECT_EQ(version(), "404");
  EXPECT_TRUE(fs::is_empty(webapps("")));
  EXPECT_EQ(server.admin("GET", "/api/apps/shop").status, 404);
}

TEST_F(Admin, AnUploadIsNotDeployedAgainByTheWatcher) {
  server.start().deploy("shop", probe_war("1"));
  probe_war("other").write_folder(webapps("witness"));
  ASSERT_TRUE(comes_to_serve("other", "/witness"));
  EXPECT_EQ(status().at("generation"), 1);
}

TEST_F(Admin, AWarThatCannotStartChangesNothing) {
  server.start();
  sign("start-bad.fail");
  EXPECT_EQ(server.try_deploy("shop", probe_war("bad")).status, 422);
  EXPECT_EQ(server.admin("PUT", "/api/apps/shop", "no zip").status, 422);
  EXPECT_EQ(server.admin("PUT", "/api/apps/shop").status, 422);
  EXPECT_EQ(server.admin("GET", "/api/apps").body, "[]\n");
  EXPECT_TRUE(fs::is_empty(webapps("")));

  server.deploy("shop", probe_war("1"));
  const std::string kept = read_file(webapps("shop.war"));
  const Response refused = server.try_deploy("shop", probe_war("bad"));
  EXPECT_EQ(refused.status, 422);
  EXPECT_THAT(error_of(refused), HasSubstr("keeps serving"));
  EXPECT_THAT(error_of(refused), HasSubstr("told to fail at start-bad"));
  EXPECT_EQ(last_error(), error_of(refused));
  EXPECT_EQ(version(), "1");
  EXPECT_EQ(read_file(webapps("shop.war")), kept);
}

TEST_F(Admin, WrongCallsSayWhatIsWrong) {
  server.start();
  for (const char* name : {".hidden", "a%23%23", "%23a", "a%23..%23b", "shop.war", "..%2Fconf"}) {
    EXPECT_EQ(server.admin("PUT", fmt::format("/api/apps/{}", name), probe_war("1").bytes()).status,
              400)
        << name;
  }
  EXPECT_TRUE(fs::is_empty(webapps("")));
  EXPECT_THAT(error_of(call("reload")), HasSubstr("No app is named \"shop\""));
  EXPECT_EQ(server.admin("GET", "/api/nothing").status, 404);
  EXPECT_EQ(server.admin("GET", "/api/apps/shop/reload").header("Allow"), "POST");
}

TEST_F(Admin, ABadConfigFailsTheReloadAndChangesNothing) {
  server.start().deploy("shop", probe_war("1"));
  server.configure("loader:\n  delegaton: parent-first");
  const Response refused = call("reload");
  EXPECT_EQ(refused.status, 422);
  EXPECT_THAT(error_of(refused), HasSubstr("delegation"));
  EXPECT_EQ(status().at("generation"), 1);
  EXPECT_EQ(events(), "start-1\n");
}

TEST_F(Admin, FiftyReloadsLeaveNoOldLoader) {
  server.start().deploy("shop", probe_war("1"));
  for (int i = 0; i < 50; ++i) {
    ASSERT_EQ(version(), "1");
    ASSERT_EQ(call("reload").status, 200);
  }
  EXPECT_TRUE(eventually([&] { return server.get("/shop/probe/loaders").body == "1 of 51"; }));

  const boost::json::value retired = server.admin("POST", "/api/retired/collect").json();
  EXPECT_EQ(retired.as_array().size(), 50U);
  for (const auto& generation : retired.as_array()) EXPECT_EQ(generation.at("state"), "unloaded");
}

}  // namespace
}  // namespace cattery::test
