#include <fmt/core.h>

#include <map>

#include "tests/e2e/unload/leak.h"

namespace cattery::test {
namespace {

using testing::HasSubstr;
using testing::Not;

INSTANTIATE_TEST_SUITE_P(Defaults, EachLeak,
                         testing::ValuesIn<std::vector<Leak>>({
                             {"Defaults$Streams", "streams", "System.out"},
                             {"Defaults$Network", "network-defaults", "CookieHandler"},
                             {"Defaults$Factories", "network-defaults", "URLStreamHandlerFactory"},
                             {"Defaults$Tls", "security-defaults", "SSLContext"},
                             {"Defaults$NeverSeenBefore", "security-defaults", "serial filter"},
                             {"Defaults$Permissions", "security-defaults", "the Policy", 17, 17},
                             {"Defaults$ExceptionHandler", "default-handler",
                              "Defaults$ExceptionHandler"},
                             {"Defaults$Zone", "locale", "TimeZone"},
                             {"Defaults$NamingBuilders", "builders", "ObjectFactoryBuilder"},
                             {"Defaults$Signals", "signal-handlers", "SIGTERM"},
                         }),
                         leak_name);

class Starts : public LeakScene {
 protected:
  // An app whose Starter has these settings.
  static War starting(const std::map<std::string, std::string>& settings) {
    std::string parameters;
    for (const auto& [name, value] : settings) {
      parameters += fmt::format(
          "<context-param><param-name>{}</param-name><param-value>{}</param-value></context-param>",
          name, value);
    }
    return war().web_xml(parameters);
  }

  // The generation that retired last, once all are unloaded.
  boost::json::value settle() const {
    const boost::json::array all = server.admin("POST", "/api/retired/collect").json().as_array();
    for (const boost::json::value& each : all) EXPECT_EQ(each.at("state"), "unloaded") << each;
    return all.back();
  }

  boost::json::value undeploy(const std::string& app) const {
    EXPECT_EQ(server.admin("DELETE", "/api/apps/" + app).status, 200);
    return settle();
  }

  // Once the generation that it replaces is unloaded.
  boost::json::value redeploy(const std::string& app, const War& war) const {
    const std::size_t before = server.admin("GET", "/api/retired").json().as_array().size();
    server.deploy(app, war);
    EXPECT_TRUE(eventually([&] {
      const boost::json::array all = server.admin("POST", "/api/retired/collect").json().as_array();
      return all.size() > before && all.back().at("state") != "draining";
    }));
    return settle();
  }

  std::string in_force(const std::string& what) const {
    return server.get("/judge/in-force/" + what).body;
  }
};

TEST_F(Starts, ADefaultGoesBackToARunningNeighbourAndPastRetiredGenerations) {
  start();
  const War app = starting({{"authenticator", "yes"}});
  server.deploy("bank", app);
  server.deploy("shop", app);
  EXPECT_EQ(reports_of(redeploy("shop", app), "network-defaults"), "");
  EXPECT_EQ(in_force("authenticator"), "shop generation 2");
  EXPECT_THAT(reports_of(undeploy("shop"), "network-defaults"), HasSubstr("Authenticator"));
  EXPECT_EQ(in_force("authenticator"), "bank generation 1");

  server.deploy("blog", app);
  undeploy("bank");
  EXPECT_EQ(in_force("authenticator"), "blog generation 1");
  undeploy("blog");
  EXPECT_EQ(in_force("authenticator"), "none");
}

TEST_F(Starts, APlainValueStaysWhileAnAppThatStartedWithItRuns) {
  start();
  const std::string zone = in_force("zone");
  const std::string locale = in_force("locale");
  const War app = starting({{"zone", "Asia/Tokyo"}, {"language", "fr"}});
  server.deploy("shop", app);
  // The second generation's Locale is the very same object, so no change can be seen.
  redeploy("shop", app);
  EXPECT_EQ(in_force("locale"), "fr fr");
  EXPECT_EQ(in_force("zone"), "Asia/Tokyo");

  server.deploy("bank", starting({{"language", "ko"}}));
  undeploy("bank");
  EXPECT_EQ(in_force("locale"), "fr fr");
  EXPECT_THAT(reports_of(undeploy("shop"), "locale"), HasSubstr("TimeZone"));
  EXPECT_EQ(in_force("locale"), locale);
  EXPECT_EQ(in_force("zone"), zone);
}

TEST_F(Starts, AFailedStartGivesTheDefaultsBackToTheServingGeneration) {
  start();
  server.deploy("shop", starting({{"authenticator", "yes"}, {"zone", "Asia/Tokyo"}}));
  const War broken =
      starting({{"authenticator", "yes"}, {"zone", "Africa/Cairo"}, {"failure", "No database"}});
  EXPECT_EQ(server.try_deploy("shop", broken).status, 422);
  EXPECT_TRUE(eventually([&] { return in_force("zone") == "Asia/Tokyo"; }));
  EXPECT_EQ(in_force("authenticator"), "shop generation 1");
}

TEST_F(Starts, AnAppThatOnlyReadsDefaultsNeedsNoRepair) {
  start();
  server.deploy("shop", starting({{"reader", "yes"}}));
  EXPECT_EQ(undeploy("shop").at("repairs"), boost::json::array());
}

TEST_F(Starts, AProviderThatIsAddedIfAbsentNeedsStopFirst) {
  start("apps: {careful: {deploy: {strategy: stop-first}}}");
  const War app = starting({{"provider", "yes"}});
  server.deploy("careful", app);
  EXPECT_THAT(reports_of(redeploy("careful", app), "security-providers"),
              testing::AllOf(HasSubstr("provider Toy"), Not(HasSubstr("stop-first"))));
  EXPECT_EQ(in_force("provider"), "careful generation 2");
  undeploy("careful");

  server.deploy("hasty", app);
  EXPECT_THAT(reports_of(redeploy("hasty", app), "security-providers"),
              HasSubstr("deploy.strategy: stop-first"));
  EXPECT_EQ(in_force("provider"), "none");
}

TEST_F(Starts, TheServerHeedsSigtermAgainOnceTheAppThatTookItHasGone) {
  start();
  plant_and_retire("shop", "Defaults$Signals");
  EXPECT_EQ(server.stop(SIGTERM), 0);
  EXPECT_THAT(server.log(), HasSubstr("Stopped."));
}

}  // namespace
}  // namespace cattery::test
