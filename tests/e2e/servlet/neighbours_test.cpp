#include <fmt/core.h>

#include <future>

#include "tests/e2e/servlet/servlet_test.h"
#include "tests/support/certificates.h"
#include "tests/support/websocket.h"

namespace cattery::test {
namespace {

using testing::HasSubstr;

War neighbour(std::string_view version, std::string_view context_attributes = "",
              std::string_view more = "") {
  const std::string parameter = tag("param-name", "version") + tag("param-value", version);
  return servlet_war("neighbours")
      .web_xml(tag("context-param", parameter) + std::string(more))
      .file("META-INF/context.xml", fmt::format("<Context {}/>", context_attributes));
}

class Neighbours : public SharedServerTest {
 protected:
  static void SetUpTestSuite() {
    start(neighbour("1", R"(crossContext="true")"));
    server().deploy("other", neighbour("1"));
  }
};

TEST_F(Neighbours, AreSeenOnlyWithCrossContext) {
  EXPECT_EQ(text("/do/find?app=/other/any/path"), "/other|false");
  EXPECT_EQ(text("/do/findAgain?app=/other"), "true");
  EXPECT_EQ(text("/do/find?app=/app/x"), "/app|true");
  EXPECT_EQ(text("/do/find?app=/others"), "none");
  EXPECT_EQ(server().get("/other/do/find?app=/app").body, "none");
}

TEST_F(Neighbours, TakeEachKindOfDispatch) {
  EXPECT_EQ(text("/do/forward?app=/other&to=/do/where"), "/other|/other|true");
  EXPECT_EQ(text("/do/async?app=/other&to=/do/where"), "/other|/other|true");
  EXPECT_EQ(text("/do/include?app=/other&to=/do/where"), "/app|/other|true then /app|/app|true");
}

TEST_F(Neighbours, KeepTheirOwnSessions) {
  const std::string visit = "/do/forward?app=/other&to=/do/count";
  const Response first = get(visit);
  EXPECT_THAT(first.all("Set-Cookie"), testing::ElementsAre(HasSubstr("Path=/app")));
  EXPECT_EQ(text(visit, {{"Cookie", first.cookie()}}), "2");
  EXPECT_EQ(text("/do/count", {{"Cookie", first.cookie()}}), "1");
}

TEST_F(Neighbours, TheVisitedSessionChangesItsIdWithTheCallers) {
  const std::string visit = "/do/forward?app=/other&to=/do/";
  const Headers old{{"Cookie", get(visit + "count").cookie()}};
  const Response changed = get(visit + "change", old);
  EXPECT_EQ(changed.body, "true|true");
  EXPECT_EQ(text(visit + "count", {{"Cookie", changed.cookie()}}), "2");
  EXPECT_EQ(server().get("/other/do/count", old).body, "1");
}

TEST_F(Neighbours, TheCallersSessionListenersRunInTheirOwnApp) {
  const Headers session{{"Cookie", get("/do/forward?app=/other&to=/do/count").cookie()}};
  EXPECT_EQ(text("/do/heard", session), "true");
  const Response changed = get("/do/forward?app=/other&to=/do/change", session);
  EXPECT_EQ(text("/do/heard", {{"Cookie", changed.cookie()}}), "true");
}

TEST_F(Neighbours, AVisitCannotBecomeAWebSocket) {
  const auto with_echo = [](War war) { return war.classes("fixtures.websocket.main"); };
  server().deploy("caller", with_echo(neighbour("1", R"(crossContext="true")")));
  server().deploy("sockets", with_echo(neighbour("1")));
  const auto status = [](const std::string& app) {
    return WebSocket(server().port(), "/caller/do/forward?to=/echo&app=" + app).handshake().status;
  };
  EXPECT_EQ(status("/caller"), 101);
  EXPECT_EQ(status("/other"), 404);
  EXPECT_EQ(status("/sockets"), 500);
  EXPECT_TRUE(server().logs("Cannot upgrade a request that another app has dispatched"));
}

TEST_F(Neighbours, AKeptDispatcherFollowsARedeployAndPinsNothing) {
  server().deploy("changing", neighbour("1"));
  EXPECT_EQ(text("/do/keep?app=/changing"), "1");
  server().deploy("changing", neighbour("2"));
  EXPECT_EQ(text("/do/keep"), "2");
  ASSERT_LT(server().admin("DELETE", "/api/apps/changing").status, 300);
  server().admin("POST", "/api/retired/collect");
  EXPECT_TRUE(server().logs("changing: generation 1 is unloaded"));
  EXPECT_TRUE(server().logs("changing: generation 2 is unloaded"));
  EXPECT_EQ(get("/do/keep").status, 500);
}

TEST_F(Neighbours, AVisitorLeavesNothingOnTheThreadsThatItStarts) {
  server().deploy("host", neighbour("1"));
  server().deploy("guest", neighbour("1", R"(crossContext="true")"));
  EXPECT_EQ(server().get("/guest/do/forward?app=/host&to=/do/count").body, "1");
  server().admin("DELETE", "/api/apps/guest");
  server().admin("POST", "/api/retired/collect");
  EXPECT_TRUE(server().logs("guest: generation 1 is unloaded"));
  EXPECT_THAT(server().log(), testing::Not(HasSubstr("guest: generation 1 needed")));
}

TEST_F(Neighbours, AVisitEndsOnTheGenerationThatItBeganIn) {
  server().deploy("visited", neighbour("1"));
  auto visit = std::async([] { return text("/do/visit?app=/visited&to=/do/stay"); });
  ASSERT_EQ(events(1), "inside");
  auto redeploy = std::async([] { server().deploy("visited", neighbour("2")); });
  EXPECT_TRUE(eventually([] { return server().get("/visited/do/version").body == "2"; }));
  text("/do/open");
  EXPECT_EQ(visit.get(), "1|null");
  redeploy.get();
}

TEST_F(Neighbours, ThatShareACookieAgreeOnItsId) {
  for (const char* name : {"left", "right"}) {
    server().deploy(name, neighbour("1", R"(sessionCookiePath="/")"));
  }
  const std::string cookie = server().get("/left/do/count").cookie();
  EXPECT_EQ(server().get("/right/do/count", {{"Cookie", cookie}}).cookie(), cookie);
  EXPECT_EQ(server().get("/left/do/count", {{"Cookie", cookie}}).body, "2");
  EXPECT_NE(server().get("/right/do/count", {{"Cookie", "JSESSIONID=mine"}}).cookie(),
            "JSESSIONID=mine");
}

TEST_F(Neighbours, ContextXmlShapesCookiesAndRedirects) {
  server().deploy("shaped", neighbour("1").file("META-INF/context.xml", R"(
    <Context sessionCookieName="SID" sessionCookieDomain="a.test" useHttpOnly="false"
             sessionCookiePathUsesTrailingSlash="true" useRelativeRedirects="false">
      <CookieProcessor sameSiteCookies="strict"/>
    </Context>)"));
  EXPECT_THAT(server().get("/shaped/do/count").header("Set-Cookie").value(),
              testing::MatchesRegex("SID=\\w+; Domain=a.test; Path=/shaped/; SameSite=Strict"));
  EXPECT_EQ(server().get("/shaped/do/redirect", {{"Host", "a.test"}}).header("Location"),
            "http://a.test/shaped/next?a=b");
}

TEST(Settings, WithNoDefaultEncodingTheSpecificationsApplies) {
  Server server;
  server.configure("apps: {old: {servlets: {default_encoding: null}}}").start();
  server.deploy("old", neighbour("1"));
  const Headers form{{"Content-Type", "application/x-www-form-urlencoded"}};
  EXPECT_EQ(server.request("POST", "/old/do/encodings", form, "text=%E9").body,
            "null|ISO-8859-1|\xE9");
}

TEST(Settings, SessionsOverHttps) {
  Authority authority;
  Server server;
  authority.issue().install(server.home());
  server.configure(R"(https: {listen: "127.0.0.1:0"})").start();
  server.deploy("cookie", neighbour("1"));
  server.deploy("tls", neighbour("1", "", tag("session-config", tag("tracking-mode", "SSL"))));
  // One connection asks twice.
  const auto count = [&](const char* app, const char* option) {
    const auto url = fmt::format("https://127.0.0.1:{}/{}/do/count", server.https_port(), app);
    return run_program({"curl", "-s", option, "--cacert", authority.certificate(), url, url}).out;
  };
  EXPECT_THAT(count("cookie", "-i"), HasSubstr("; Secure"));
  for (const char* version : {"--http1.1", "--http2"}) EXPECT_EQ(count("tls", version), "12");
}

}  // namespace
}  // namespace cattery::test
