#include "tests/e2e/security/office.h"

namespace cattery::test {
namespace {

class Login : public OfficeTest {
 protected:
  static void SetUpTestSuite() {
    open(users_yaml() + user_yaml("target", "staff") + user_yaml("typist", "staff") +
         user_yaml("Target", "") + R"(
apps:
  empty: {security: {users: {}}}
  brief: {security: {lockout_after: 1, lockout_time: 2s}})")
        .start()
        .deploy("app", office_war(login_xml("BASIC", "The \"back\" office")));
    server->deploy("bare", office_war(""));
  }
};

TEST_F(Login, BasicAsksAndAdmits) {
  const Response challenge = server->get("/app/staff/who");
  EXPECT_EQ(challenge.status, 401);
  EXPECT_EQ(challenge.header("WWW-Authenticate"),
            R"(Basic realm="The \"back\" office", charset="UTF-8")");
  const Response admitted = server->get("/app/staff/who", basic("clerk"));
  EXPECT_EQ(admitted.body, "clerk|BASIC");
  EXPECT_EQ(admitted.cookie(), "");
  EXPECT_EQ(answer("/app/staff/principal", basic("clerk")), "clerk|null");
  EXPECT_EQ(answer("/app/open/who", basic("clerk")), "null|null");
}

TEST_F(Login, BasicRefusesWrongAndMalformedCredentials) {
  EXPECT_EQ(answer("/app/staff/who", basic("boss", "clerk-pässword")), "401");
  EXPECT_EQ(answer("/app/staff/who", basic("boss", "")), "401");
  // An unknown name is checked against some user's hash, to take as long.
  for (const char* other : {"clerk", "boss", "guest", "target", "Target", "typist"}) {
    EXPECT_EQ(answer("/app/staff/who",
                     basic(fmt::format("not-{}", other), fmt::format("{}-pässword", other))),
              "401");
  }
  for (const char* field : {"Basic", "Basic !!!", "Basic Y2xlcms=", "Basic Og==", "Bearer abc"}) {
    EXPECT_EQ(answer("/app/staff/who", {{"Authorization", field}}), "401") << field;
  }
}

TEST_F(Login, RolesGoThroughTheServletsReferences) {
  for (const auto& [role, expected] : Headers{{"staff", "true"},
                                              {"worker", "true"},
                                              {"manager", "false"},
                                              {"*", "false"},
                                              {"**", "true"}}) {
    EXPECT_EQ(answer("/app/staff/has?role=" + role, basic("clerk")), expected) << role;
    EXPECT_EQ(answer("/app/open/has?role=" + role), "false") << role;
  }
  EXPECT_EQ(answer("/app/staff/has", basic("clerk")), "false");
}

TEST_F(Login, AuthenticateAsksOnAnOpenPage) {
  EXPECT_EQ(answer("/app/open/authenticate"), "401");
  EXPECT_EQ(answer("/app/open/authenticate", basic("guest")), "guest|BASIC");
  EXPECT_EQ(answer("/bare/open/authenticate"), "500");
  EXPECT_TRUE(server->logs("authenticate() needs an <auth-method>"));
}

TEST_F(Login, ContextXmlCanHaveOpenPagesCheckCredentials) {
  server->deploy("eager",
                 office_war(login_xml("BASIC"))
                     .file("META-INF/context.xml", "<Context preemptiveAuthentication='true'/>"));
  EXPECT_EQ(answer("/eager/open/who"), "null|null");
  EXPECT_EQ(answer("/eager/open/who", basic("guest")), "guest|BASIC");
}

TEST_F(Login, ByCodeGivesTheSessionANewIdAndLastsUntilLogout) {
  const std::string login = "/bare/open/login?name=clerk&password=clerk-p%C3%A4ssword";
  const Headers before = with_session(server->get("/bare/open/session"));
  EXPECT_EQ(answer("/bare/staff/who", before), "403");
  const Response response = server->get(login, before);
  EXPECT_EQ(response.body, "ok|clerk|NONE");
  const Headers after = with_session(response);
  EXPECT_NE(after, before);
  EXPECT_EQ(answer("/bare/open/who", before), "null|null");
  EXPECT_EQ(answer("/bare/staff/who", after), "clerk|NONE");
  EXPECT_EQ(answer(login, after), "ServletException|clerk|NONE");
  EXPECT_EQ(answer("/bare/open/logout", after), "null|null");
  EXPECT_EQ(answer("/bare/staff/who", after), "403");
  EXPECT_THAT(server->log(), HasSubstr("bare: constraints ask for roles, but there is no <auth"));
}

TEST_F(Login, ByCodeThrowsIfItFails) {
  EXPECT_EQ(answer("/bare/open/login?name=guest&password=wrong"), "ServletException|null|null");
  EXPECT_EQ(answer("/bare/open/login"), "ServletException|null|null");
}

TEST_F(Login, ASessionWhoseIdCannotChangeDoesNotGainIt) {
  const Headers session = with_session(server->get("/bare/open/session"));
  EXPECT_EQ(answer("/bare/open/loginLate?name=clerk&password=clerk-p%C3%A4ssword", session),
            "ok|clerk|NONE");
  EXPECT_EQ(answer("/bare/open/who", session), "null|null");
}

TEST_F(Login, FiveFailuresLockANameOutHoweverItIsSpelt) {
  EXPECT_EQ(answer("/app/staff/who", basic("target")), "target|BASIC");
  for (const char* name : {"target", "TARGET", "target ", "tärget"}) {
    EXPECT_EQ(answer("/app/staff/who", basic(name, "guess")), "401");
  }
  EXPECT_EQ(answer("/app/staff/who", basic("target")), "target|BASIC");
  EXPECT_EQ(answer("/app/open/authenticate", basic("Target")), "Target|BASIC");
  EXPECT_EQ(answer("/app/staff/who", basic("target", "guess")), "401");
  EXPECT_EQ(answer("/app/staff/who", basic("target")), "401");
  EXPECT_EQ(answer("/bare/open/login?name=target&password=target-p%C3%A4ssword"),
            "ServletException|null|null");
  EXPECT_EQ(answer("/app/staff/who", basic("clerk")), "clerk|BASIC");
  EXPECT_TRUE(server->logs("the user \"target\" is locked out for 300 s after 5 failed logins"));
}

TEST_F(Login, ASuccessStartsTheCountAgain) {
  for (int round = 0; round < 2; ++round) {
    for (int i = 0; i < 4; ++i) answer("/bare/open/login?name=typist&password=slip");
    EXPECT_EQ(answer("/bare/open/login?name=typist&password=typist-p%C3%A4ssword"),
              "ok|typist|NONE");
  }
}

TEST_F(Login, ALockEndsAndNeverLogsWhatMayBeAPassword) {
  server->deploy("brief", office_war(login_xml("BASIC")));
  answer("/brief/staff/who", basic("clerk", "guess"));
  answer("/brief/staff/who", basic("clerk-pässword", "clerk"));
  EXPECT_TRUE(server->logs("brief: the user \"clerk\" is locked out"));
  EXPECT_TRUE(server->logs("brief: an unlisted name is locked out"));
  EXPECT_TRUE(eventually([] { return answer("/brief/staff/who", basic("clerk")) != "401"; }));
  EXPECT_THAT(server->log(), Not(HasSubstr("pässword")));
}

TEST_F(Login, AnAppWithoutUsersIsToldAndStaysShut) {
  server->deploy("empty", office_war(login_xml("BASIC")));
  EXPECT_THAT(server->log(), HasSubstr("empty: no one can log in, since no users are configured"));
  EXPECT_EQ(answer("/empty/staff/who", basic("clerk")), "401");
}

}  // namespace
}  // namespace cattery::test
