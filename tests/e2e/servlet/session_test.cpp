#include "tests/e2e/servlet/servlet_test.h"

namespace cattery::test {
namespace {

using testing::MatchesRegex;

std::string id_in(const std::string& cookie) { return cookie.substr(cookie.find('=') + 1); }

class Sessions : public SharedServerTest {
 protected:
  static void SetUpTestSuite() { start(servlet_war("session")); }

  static void deploy_watched(std::string_view name) {
    server().deploy(name, servlet_war("session").web_xml(listener_xml("session.Watch")));
  }
};

TEST_F(Sessions, FollowTheirCookie) {
  const Response first = get("/do/count");
  EXPECT_EQ(first.body, "1|true");
  EXPECT_THAT(first.header("Set-Cookie").value(),
              MatchesRegex("JSESSIONID=[0-9A-F]{32}; HttpOnly; Path=/app"));
  const Response second = get("/do/count", {{"Cookie", "JSESSIONID=other; " + first.cookie()}});
  EXPECT_EQ(second.body, "2|false");
  EXPECT_FALSE(second.header("Set-Cookie"));
  EXPECT_EQ(text("/do/requested", {{"Cookie", first.cookie()}}),
            id_in(first.cookie()) + "|true|true|false");
  EXPECT_EQ(text("/do/count"), "1|true");
  EXPECT_EQ(text("/do/timeout"), "1800");
}

TEST_F(Sessions, NeverAdoptAClientsId) {
  EXPECT_NE(get("/do/count", {{"Cookie", "JSESSIONID=mine"}}).cookie(), "JSESSIONID=mine");
  EXPECT_EQ(text("/do/requested", {{"Cookie", "JSESSIONID=mine"}}), "mine|false|true|false");
}

TEST_F(Sessions, FollowTheirUrl) {
  const std::string cookie = get("/do/count").cookie();
  const std::string marked = ";jsessionid=" + id_in(cookie);
  EXPECT_EQ(text("/do/count" + marked), "2|false");
  EXPECT_EQ(text("/do/requested" + marked), id_in(cookie) + "|true|false|true");

  const auto link = [&](const std::string& to) {
    return text("/do/link" + marked + "?to=" + to, {{"Host", "a.test"}});
  };
  EXPECT_EQ(link("next%3Fq%23top"), "next;jsessionid=ID?q#top");
  EXPECT_EQ(link("%3Fq"), "./link;jsessionid=ID?q");
  EXPECT_EQ(link("http://a.test:80/app/x"), "http://a.test:80/app/x;jsessionid=ID");
  for (const char* foreign : {"http://b.test/app/x", "//b.test/app/x", "///app/x", "/app/\\x",
                              "/apple", "../../other", "mailto:a"}) {
    EXPECT_EQ(link(foreign), foreign);
  }
  EXPECT_EQ(text("/do/link?to=next", {{"Cookie", cookie}}), "next");
}

TEST_F(Sessions, ANewIdKeepsTheContentAndRetiresTheOld) {
  const std::string old = get("/do/count").cookie();
  const std::string rotated = get("/do/rotate", {{"Cookie", old}}).cookie();
  EXPECT_EQ(text("/do/count", {{"Cookie", rotated}}), "2|false");
  EXPECT_EQ(text("/do/count", {{"Cookie", old}}), "1|true");
}

TEST_F(Sessions, AnInvalidatedOneMakesRoomForAnother) {
  const Response response = get("/do/renew");
  EXPECT_EQ(response.body, "null|IllegalStateException|1|true");
  EXPECT_EQ(response.all("Set-Cookie").size(), 1);
  EXPECT_EQ(text("/do/count", {{"Cookie", response.cookie()}}), "2|false");
}

TEST_F(Sessions, TheCookieSurvivesAReset) { EXPECT_NE(get("/do/createThenReset").cookie(), ""); }

TEST_F(Sessions, ListenersHearOfEachStep) {
  deploy_watched("life");
  ASSERT_EQ(server().get("/life/do/life").status, 200);
  EXPECT_EQ(
      events(10, "life"),
      "created, bound first, added first, bound second, unbound first, replaced first, new id, "
      "destroyed with second, unbound second, removed second");
}

TEST_F(Sessions, ExpireWithoutFurtherTraffic) {
  deploy_watched("brief");
  const std::string cookie = server().get("/brief/do/brief").cookie();
  EXPECT_EQ(
      events(6, "brief"),
      "created, bound brief, added brief, destroyed with brief, unbound brief, removed brief");
  EXPECT_EQ(server().get("/brief/do/requested", {{"Cookie", cookie}}).body,
            id_in(cookie) + "|false|true|false");
}

TEST_F(Sessions, TakeTheirSettingsFromTheDescriptorAndStayInTheirApp) {
  const std::string same_site =
      tag("attribute", tag("attribute-name", "SameSite") + tag("attribute-value", "Strict"));
  server().deploy(
      "set", servlet_war("session").web_xml(tag(
                 "session-config", tag("session-timeout", "2") +
                                       tag("cookie-config", tag("name", "SID") + tag("path", "/") +
                                                                tag("secure", "true") + same_site) +
                                       tag("tracking-mode", "COOKIE"))));
  const Response response = server().get("/set/do/timeout");
  EXPECT_EQ(response.body, "120");
  const std::string id = id_in(response.cookie("SID"));
  EXPECT_EQ(response.header("Set-Cookie"),
            "SID=" + id + "; HttpOnly; Path=/; SameSite=Strict; Secure");
  EXPECT_EQ(server().get("/set/do/count;SID=" + id).body, "1|true");
  EXPECT_EQ(text("/do/count", {{"Cookie", "JSESSIONID=" + id}}), "1|true");
}

}  // namespace
}  // namespace cattery::test
