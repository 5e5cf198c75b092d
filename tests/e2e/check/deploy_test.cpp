#include "tests/e2e/check/scene.h"

namespace cattery::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

Checked status_once_checked(const std::string& app) {
  Checked status;
  EXPECT_TRUE(eventually([&] {
    status.json = check_server().admin("GET", "/api/apps/" + app).json();
    return status.json.at("check") != "running";
  }));
  return status;
}

std::size_t times_logged(const std::string& text) {
  const std::string log = check_server().log();
  std::size_t times = 0;
  for (auto at = log.find(text); at != std::string::npos; at = log.find(text, at + 1)) ++times;
  return times;
}

War war_without_errors() { return war_of_cases({"NoMethod"}).lib("new.jar", built({"Methods"})); }

TEST(Warn, ServesAndReportsEachFindingOnce) {
  War war = war_with_an_error();
  war.lib("a.jar", built({"Fields"})).lib("b.jar", found({"Fields"}));
  const Response response = check_server().try_deploy("warned", war);
  ASSERT_EQ(response.status, 201);
  EXPECT_THAT((Checked{0, response.json()}.kinds()), Contains("warning DuplicateClasses"));

  const Checked status = status_once_checked("warned");
  EXPECT_EQ(status.json.at("check"), "done");
  EXPECT_THAT(status.kinds(), ElementsAre("error NoSuchMethodError", "warning DuplicateClasses"));
  EXPECT_EQ(times_logged("warned: NoSuchMethodError: "), 1);
  EXPECT_EQ(times_logged("warned: DuplicateClasses: "), 1);

  ASSERT_EQ(check_server().admin("POST", "/api/apps/warned/reload").status, 200);
  EXPECT_EQ(status_once_checked("warned").json.at("findings"), status.json.at("findings"));
}

TEST(Warn, ChecksAgainWhenAJarOrAClassHasChanged) {
  const auto kinds_of = [](const War& war) {
    check_server().deploy("changing", war);
    return status_once_checked("changing").kinds();
  };
  War war = war_without_errors();
  EXPECT_THAT(kinds_of(war), IsEmpty());
  war.lib("new.jar", found({"Methods"}));
  EXPECT_THAT(kinds_of(war), ElementsAre("error NoSuchMethodError"));
  replace_case(war, "NoMethod", with_constant(class_bytes(case_class("NoMethod")), "(I)V", "(J)V"));
  EXPECT_THAT(kinds_of(war), IsEmpty());
}

TEST(Warn, LetsGoOfAGenerationThatRetiresMeanwhile) {
  const Server& server = check_server();
  server.deploy("brief", war_without_errors().published_lib("ecj-").published_lib("h2-"));
  ASSERT_EQ(server.admin("POST", "/api/apps/brief/stop").status, 200);
  const boost::json::value state = server.admin("GET", "/api/apps/brief").json().at("check");
  EXPECT_TRUE(state == "abandoned" || state == "done") << state.as_string().c_str();

  const boost::json::value retired = server.admin("POST", "/api/retired/collect").json();
  ASSERT_FALSE(retired.as_array().empty());
  for (const boost::json::value& each : retired.as_array()) EXPECT_EQ(each.at("state"), "unloaded");
  EXPECT_TRUE(eventually([&] { return !exists(server.home() / "work/generations/brief-1"); }));
  const std::string descriptors = "/proc/" + std::to_string(server.pid()) + "/fd";
  for (const auto& descriptor : std::filesystem::directory_iterator(descriptors)) {
    std::error_code closed;
    EXPECT_THAT(read_symlink(descriptor, closed).string(), Not(HasSubstr("brief-1")));
  }
}

TEST(Strict, RefusesAReleaseWithErrorsBeforeItsCodeRuns) {
  const Server& server = check_server();
  War good = war_without_errors();
  good.lib("a.jar", built({"Fields"})).lib("b.jar", found({"Fields"}));
  const Checked accepted{0, server.try_deploy("strict", good).json()};
  EXPECT_EQ(accepted.json.at("check"), "done");
  EXPECT_THAT(accepted.kinds(), ElementsAre("warning DuplicateClasses"));

  for (int attempt = 0; attempt < 2; ++attempt) {
    const Response refusal =
        server.try_deploy("strict", war_with_an_error().classes("fixtures.check.Loud"));
    EXPECT_EQ(refusal.status, 422);
    EXPECT_THAT(refusal.json().at("error").as_string().c_str(),
                AllOf(HasSubstr("not deployed; generation 1 keeps serving.\nNoSuchMethodError: "),
                      HasSubstr("old.jar"), HasSubstr("deploy.check")));
  }
  EXPECT_EQ(times_logged("Loud has run."), 0);
  EXPECT_EQ(server.get("/strict/run?NoMethod").body, "ran");
}

TEST(Off, ChecksNothing) {
  War war = war_with_an_error();
  war.lib("a.jar", built({"Fields"})).lib("b.jar", found({"Fields"}));
  const Checked status{0, check_server().try_deploy("off", war).json()};
  EXPECT_EQ(status.json.at("check"), "off");
  EXPECT_THAT(status.kinds(), IsEmpty());
  EXPECT_EQ(check_server().get("/off/run?NoMethod").body, "NoSuchMethodError");
}

}  // namespace
}  // namespace cattery::test
