#include "tests/e2e/servlet/servlet_test.h"

namespace cattery::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

constexpr std::string_view kComponent = "lifecycle.Component";

std::string context_parameter(std::string_view name, std::string_view value) {
  return tag("context-param", tag("param-name", name) + tag("param-value", value));
}

War components_war(const std::string& more = "") {
  return servlet_war("lifecycle")
      .web_xml(listener_xml(kComponent) +
               filter_xml("filter", kComponent, tag("url-pattern", "/*")) +
               servlet_xml("second", kComponent, {"/second"}, tag("load-on-startup", "2")) +
               servlet_xml("first", kComponent, {"/declared"}, tag("load-on-startup", "1")) +
               servlet_xml("lazy", kComponent, {"/lazy"}) + more);
}

War coded_war(const std::string& more = "") {
  return components_war(more).lib(
      "setup.jar", Jar().file("META-INF/services/jakarta.servlet.ServletContainerInitializer",
                              "fixtures.servlet.lifecycle.Setup\n"));
}

class Lifecycle : public SharedServerTest {
 protected:
  static void SetUpTestSuite() {
    start(servlet_war("lifecycle")
              .file("a.txt", "a")
              .web_xml(listener_xml("lifecycle.Observer") +
                       servlet_xml("cases", "lifecycle.Observer", {"/do/*"})));
  }

  // The steps that the app's components have logged.
  static std::string steps(const std::string& app) {
    const std::string log = server().log();
    const std::string mark = app + ": <";
    std::string found;
    for (auto at = log.find(mark); at != std::string::npos; at = log.find(mark, at)) {
      at += mark.size();
      found += (found.empty() ? "" : ", ") + log.substr(at, log.find('>', at) - at);
    }
    return found;
  }
};

TEST_F(Lifecycle, ComponentsStartInOrderAndStopInReverse) {
  server().deploy("order", components_war(context_parameter("fail", "destroy second")));
  EXPECT_EQ(steps("order"), "init listener, init filter, init first, init second");
  ASSERT_EQ(server().get("/order/lazy").status, 200);
  ASSERT_EQ(server().admin("POST", "/api/apps/order/stop").status, 200);
  ASSERT_TRUE(server().logs("order: <release listener>"));
  EXPECT_EQ(
      steps("order"),
      "init listener, init filter, init first, init second, init lazy, destroy lazy, release lazy, "
      "destroy second, release second, destroy first, release first, destroy filter, release "
      "filter, "
      "destroy listener, release listener");
}

TEST_F(Lifecycle, AFailedStartNamesItsCauseAndStopsWhatHadStarted) {
  const auto failure = [](const std::string& name) {
    const Response response =
        server().try_deploy(name, components_war(context_parameter("fail", "init " + name)));
    EXPECT_EQ(response.status, 422);
    return response.body;
  };
  EXPECT_THAT(failure("listener"),
              AllOf(HasSubstr("Listener fixtures."), HasSubstr("no database")));
  EXPECT_THAT(failure("filter"), AllOf(HasSubstr("Filter filter"), HasSubstr("no database")));
  EXPECT_THAT(failure("second"), AllOf(HasSubstr("Servlet second"), HasSubstr("no database")));
  EXPECT_THAT(steps("second"),
              HasSubstr("init second, destroy first, release first, destroy filter"));

  EXPECT_THAT(server().try_deploy("absent", components_war(listener_xml("Absent"))).body,
              HasSubstr("fixtures.servlet.Absent"));
}

TEST_F(Lifecycle, ALazyServletThatFailsHarmsNoOther) {
  server().deploy("lazy", components_war(context_parameter("fail", "init lazy")));
  EXPECT_EQ(server().get("/lazy/lazy").status, 500);
  EXPECT_EQ(server().get("/lazy/second").status, 200);
}

TEST_F(Lifecycle, AnInitializerRegistersWithinTheRules) {
  server().deploy("coded", coded_war());
  EXPECT_EQ(
      server().get("/coded/coded").body,
      "first>filter>last>coded|1|true|null|[/declared]|[/coded]|false|IllegalArgumentException|"
      "IllegalArgumentException|UnsupportedOperationException|IllegalStateException");
}

TEST_F(Lifecycle, AConstraintOnAServletAddedByCodeHolds) {
  server().deploy("guard", coded_war(context_parameter("guard", "on")));
  EXPECT_EQ(server().get("/guard/guarded").status, 403);
}

TEST_F(Lifecycle, AnUnavailableServletIsLeftAlone) {
  server().deploy("out", components_war());
  for (const char* target : {"/out/second?unavailable=600", "/out/second"}) {
    const Response paused = server().get(target);
    EXPECT_EQ(paused.status, 503);
    EXPECT_GT(std::stoi(paused.header("Retry-After").value()), 500);
  }
  EXPECT_EQ(server().get("/out/declared?unavailable").status, 404);
  EXPECT_EQ(server().get("/out/declared").status, 404);
  EXPECT_THAT(steps("out"), testing::EndsWith("init second, destroy first, release first"));

  EXPECT_EQ(server().get("/out/lazy?unavailable=1").status, 503);
  EXPECT_TRUE(eventually([] { return server().get("/out/lazy").status == 200; }));
}

TEST_F(Lifecycle, ListenersHearOfRequestsAndAttributes) {
  ASSERT_EQ(get("/do/touch").status, 200);
  EXPECT_EQ(events(8), "begin, +r1, ~r1, -r2, +c1, ~c1, -c2, end");
  EXPECT_EQ(text("/a.txt"), "a");
  EXPECT_EQ(events(2), "begin, end");
}

}  // namespace
}  // namespace cattery::test
