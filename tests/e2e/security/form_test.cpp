#include <boost/algorithm/string/case_conv.hpp>

#include "tests/e2e/security/office.h"

namespace cattery::test {
namespace {

constexpr const char* kClerksPassword = "clerk-p%C3%A4ssword";

class Form : public OfficeTest {
 protected:
  static void SetUpTestSuite() {
    open(users_yaml())
        .start()
        .deploy("app",
                office_war(login_xml("FORM") + constraint_xml({"/open/form"}, roles_xml({"staff"}),
                                                              elements("http-method", {"POST"}))));
  }

  static Response log_in(const Response& page, std::string_view app = "app") {
    return sign_in(*server, app, "clerk", kClerksPassword, with_session(page));
  }

  // What a browser shows in the end, if that request meets the login page.
  static std::string through_login(const char* method, const char* target, const Headers& headers,
                                   std::string_view body) {
    const Response page = server->request(method, target, headers, body);
    EXPECT_EQ(page.body, "please log in");
    const Response redirect = log_in(page);
    session = with_session(redirect);
    EXPECT_EQ(redirect.header("Location"), target);
    return answer(target, session);
  }

  static inline Headers session;
};

TEST_F(Form, ShowsThePageAndThenReturnsUnderANewSessionId) {
  const Response page = server->get("/app/staff/who?a=%20b");
  EXPECT_EQ(page.status, 200);
  EXPECT_EQ(page.body, "please log in");
  EXPECT_EQ(page.header("Cache-Control"), "no-store");
  const Response redirect = log_in(page);
  EXPECT_EQ(redirect.status, 303);
  EXPECT_EQ(redirect.header("Location"), "/app/staff/who?a=%20b");
  EXPECT_NE(redirect.cookie(), page.cookie());
  EXPECT_EQ(answer("/app/staff/who", with_session(redirect)), "clerk|FORM");
  EXPECT_EQ(answer("/app/open/who", with_session(redirect)), "clerk|FORM");
  EXPECT_EQ(answer("/app/staff/who", with_session(page)), "please log in");
}

TEST_F(Form, ALoginNeverTakesTheIdOfASharedCookie) {
  for (const char* name : {"left", "right"}) {
    server->deploy(name, office_war(login_xml("FORM"))
                             .file("META-INF/context.xml", R"(<Context sessionCookiePath="/"/>)"));
  }
  const Headers earlier = with_session(server->get("/left/open/session"));
  const Response redirect = sign_in(*server, "right", "clerk", kClerksPassword, earlier);
  EXPECT_EQ(answer("/right/open/who", with_session(redirect)), "clerk|FORM");
  EXPECT_EQ(answer("/right/open/who", earlier), "null|null");
}

TEST_F(Form, ShowsTheErrorPageAndStillRemembersTheRequest) {
  const Response page = server->get("/app/staff/who");
  const Response failed = sign_in(*server, "app", "clerk", "wrong", with_session(page));
  EXPECT_EQ(failed.status, 200);
  EXPECT_EQ(failed.body, "login failed");
  EXPECT_EQ(answer("/app/j_security_check", with_session(page), "POST"), "login failed");
  EXPECT_EQ(log_in(page, "app/staff").header("Location"), "/app/staff/who");
}

TEST_F(Form, AUserWithoutTheRoleIsForbidden) {
  const Response redirect = sign_in(*server, "app", "guest", "guest-p%C3%A4ssword");
  EXPECT_EQ(redirect.header("Location"), "/app/");
  EXPECT_EQ(answer("/app/staff/who", with_session(redirect)), "403");
}

TEST_F(Form, TakesNoPasswordFromAGet) {
  const Response response = server->get(
      fmt::format("/app/j_security_check?j_username=clerk&j_password={}", kClerksPassword));
  EXPECT_EQ(response.status, 404);
}

TEST_F(Form, ReplaysAFormOnceEvenIfGetIsOpen) {
  EXPECT_EQ(through_login("POST", "/app/open/form?a=1",
                          {{"Content-Type", "application/x-www-form-urlencoded"},
                           {"Origin", "http://shop.example"}},
                          "b=%C3%A4"),
            "POST|a=[1] b=[ä]|http://shop.example");
  EXPECT_EQ(answer("/app/open/form?a=1", session), "GET|a=[1]|null");
}

TEST_F(Form, ReplaysAnyBody) {
  EXPECT_EQ(through_login("PUT", "/app/staff/body", {{"Content-Type", "application/json"}}, "[1]"),
            "PUT|application/json|3|[1]");
  EXPECT_EQ(through_login(
                "POST", "/app/staff/part", {{"Content-Type", "multipart/form-data; boundary=b"}},
                "--b\r\nContent-Disposition: form-data; name=a; filename=a\r\n\r\nfile\r\n--b--"),
            "file");
}

TEST_F(Form, RefusesABodyThatIsTooLargeToWait) {
  const Response response = server->request("POST", "/app/staff/body", {}, std::string(16385, 'a'));
  EXPECT_EQ(response.status, 413);
  EXPECT_THAT(response.body, HasSubstr("Log in, then send it again"));
  EXPECT_EQ(response.cookie(), "");
}

TEST_F(Form, ThePageIsWholeWhateverTheClientHasCached) {
  EXPECT_EQ(answer("/app/staff/who", {{"If-None-Match", "*"}, {"Range", "bytes=0-1"}}),
            "please log in");
}

TEST_F(Form, ThePagesOwnImagesAreNotWhereTheUserLands) {
  const Response page = server->get("/app/staff/who");
  server->get("/app/staff/logo.png", {{"Cookie", page.cookie()}, {"Accept", "image/png,*/*"}});
  server->get("/app/staff/poll", {{"Cookie", page.cookie()}, {"Sec-Fetch-Mode", "cors"}});
  EXPECT_EQ(log_in(page).header("Location"), "/app/staff/who");
}

TEST_F(Form, NeverRedirectsToAnotherHost) {
  const Response page = server->get("//other.example/../app/staff/who");
  EXPECT_EQ(log_in(page).header("Location"), "/other.example/../app/staff/who");
}

TEST_F(Form, WorksWithTheSessionIdInTheUrl) {
  const auto id = [](const Response& response) {
    return ";jsessionid=" + response.cookie().substr(11);
  };
  const Response page = server->get("/app/staff/who;jsessionid=gone?a=b");
  const Response redirect =
      server->request("POST", "/app/j_security_check" + id(page),
                      {{"Content-Type", "application/x-www-form-urlencoded"}},
                      fmt::format("j_username=clerk&j_password={}", kClerksPassword));
  const std::string location = "/app/staff/who" + id(redirect) + "?a=b";
  EXPECT_EQ(redirect.header("Location"), location);
  EXPECT_EQ(answer(location), "clerk|FORM");
}

TEST_F(Form, AuthenticateShowsThePage) {
  EXPECT_EQ(through_login("GET", "/app/open/authenticate", {}, ""), "clerk|FORM");
}

TEST_F(Form, GuardsPagesAndMayBeOne) {
  std::string login = login_xml("FORM");
  login.replace(login.find("login.html"), 10, "login.jsp");
  server->deploy("pages", office_war(login + constraint_xml({"/index.jsp"}, roles_xml({"staff"})))
                              .file("login.jsp", "log in by ${pageContext.request.method}")
                              .file("index.jsp", "for ${pageContext.request.userPrincipal.name}"));
  const Response page = server->request("POST", "/pages/");
  EXPECT_EQ(page.body, "log in by GET");
  EXPECT_EQ(answer("/pages/index.jsp/"), "404");
  EXPECT_EQ(answer("/pages/", with_session(log_in(page, "pages"))), "for clerk");
}

TEST_F(Form, TheLoginIsHiddenFromTheAppAndEndsWithTheSession) {
  server->deploy(
      "snoop",
      office_war(login_xml("FORM") +
                 elements("listener", {elements("listener-class", {"fixtures.security.Snoop"})})));
  session = with_session(log_in(server->get("/snoop/staff/who"), "snoop"));
  EXPECT_EQ(answer("/snoop/open/session", session), "[]");
  EXPECT_EQ(answer("/snoop/open/keep", session), "[kept]");
  EXPECT_EQ(answer("/snoop/open/invalidate", session), "clerk|FORM");
  EXPECT_EQ(answer("/snoop/open/who", session), "null|null");
  log_in(server->get("/snoop/staff/who"), "snoop");
  EXPECT_EQ(answer("/snoop/open/events?count=4"), "new id, added kept, removed kept, new id");
}

TEST(FormAcrossGenerations, TheLoginMovesWithItsSessionAndFollowsTheSettings) {
  Server server;
  const std::string lasting = "security:\n  users:\n" + user_yaml("clerk", "staff");
  server.configure(users_yaml() + user_yaml("temp", "staff")).start();
  server.deploy("app", office_war(login_xml("FORM")));
  const auto session_of = [&](const std::string& name) {
    return with_session(sign_in(server, "app", name, name + "-p%C3%A4ssword"));
  };
  const Headers clerk = session_of("clerk");
  const Headers boss = session_of("boss");
  const Headers guest = session_of("guest");
  const Headers temp = session_of("temp");
  const Headers left = session_of("clerk");
  server.get("/app/open/keep", clerk);
  const Response page =
      server.request("PUT", "/app/staff/body",
                     {{"Authorization", "Bearer a-token"}, {"Content-Type", "a/b"}}, "late");

  server.admin("POST", "/api/apps/app/reload");
  EXPECT_EQ(server.get("/app/staff/who", clerk).body, "clerk|FORM");
  EXPECT_EQ(server.get("/app/open/logout", left).body, "null|null");

  EXPECT_EQ(server.stop(), 0);
  const std::string saved =
      boost::to_lower_copy(read_file(server.home() / "work/apps/app/sessions.json"));
  EXPECT_THAT(saved, HasSubstr("636c65726b"));           // "clerk"
  EXPECT_THAT(saved, Not(HasSubstr("7373776f7264")));    // "ssword"
  EXPECT_THAT(saved, Not(HasSubstr("736372797074")));    // "scrypt"
  EXPECT_THAT(saved, Not(HasSubstr("612d746f6b656e")));  // "a-token"
  server.configure(lasting + user_yaml("boss", "staff") +
                   fmt::format("    temp: {{password: {}, roles: [staff]}}", cheap_hash("new")));
  server.start();
  EXPECT_EQ(server.get("/app/staff/kept", clerk).body, "clerk");
  EXPECT_EQ(server.get("/app/staff/who", boss).body, "boss|FORM");
  for (const Headers& ended : {guest, temp, left}) {
    EXPECT_EQ(server.get("/app/open/who", ended).body, "null|null");
  }
  const Response redirect = sign_in(server, "app", "clerk", kClerksPassword, with_session(page));
  EXPECT_EQ(server.get("/app/staff/body", with_session(redirect)).body, "PUT|a/b|4|late");
  EXPECT_TRUE(unloads(server, "app"));
}

}  // namespace
}  // namespace cattery::test
