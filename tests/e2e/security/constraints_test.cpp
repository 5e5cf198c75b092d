#include "tests/e2e/security/office.h"

namespace cattery::test {
namespace {

class Constraints : public OfficeTest {
 protected:
  static void SetUpTestSuite() {
    const std::string staff = roles_xml({"staff"});
    const std::string manager = roles_xml({"manager"});
    War war = office_war(
        login_xml("BASIC") +
        constraint_xml({"/files/*", "*.pdf", "/hall/index.html", "/room/"}, staff) +
        constraint_xml({"/files/board/*", "/files/exact.txt", "/union"}, manager) +
        constraint_xml({"/files/public/*", "/opened"}, "") +
        constraint_xml({"/union", "/opened", "/shut", "/any", "/either"}, staff) +
        constraint_xml({"/shut"}, roles_xml({})) + constraint_xml({"/any"}, roles_xml({"**"})) +
        constraint_xml({"/declared"}, roles_xml({"*"})) +
        constraint_xml({"/secure", "/either"}, kConfidential) +
        constraint_xml({"/files/posts"}, staff, elements("http-method", {"POST"})) +
        constraint_xml({"/others"}, staff, elements("http-method-omission", {"GET"})));
    for (const char* file :
         {"files/a.txt", "files/index.html", "files/exact.txt", "files/board/a.pdf", "a.pdf",
          "a.txt", "files/public/a.pdf", "files/posts", "hall/index.html", "room/index.html",
          "union", "any", "opened", "shut", "declared", "secure", "either", "others",
          "files.txt"}) {
      war.file(file, "200");
    }
    open(users_yaml()).start().deploy("app", war);
  }

  // What no one, guest, clerk and boss get.
  static std::string statuses(const std::string& target, const char* method = "GET") {
    std::string all = std::to_string(server->request(method, target).status);
    for (const char* name : {"guest", "clerk", "boss"}) {
      all += fmt::format(" {}", server->request(method, target, basic(name)).status);
    }
    return all;
  }

  static War annotated_war(const std::string& xml, std::string_view attributes = "") {
    return office_war(
               login_xml("BASIC") + xml + constraint_xml({"/overruled", "/set-overruled"}, "") + R"(
      <listener><listener-class>fixtures.security.annotated.Servlets</listener-class></listener>
      <servlet>
        <servlet-name>xml</servlet-name>
        <servlet-class>fixtures.security.annotated.Servlets$ForStaff</servlet-class>
      </servlet>
      <servlet-mapping><servlet-name>xml</servlet-name><url-pattern>/xml</url-pattern></servlet-mapping>)",
               attributes)
        .classes("fixtures.security.annotated");
  }

  static constexpr const char* kAll = "200 200 200 200";
  static constexpr const char* kNone = "403 403 403 403";
  static constexpr const char* kStaff = "401 403 200 403";
  static constexpr const char* kManager = "401 403 403 200";
  static constexpr const char* kUsers = "401 200 200 200";
};

TEST_F(Constraints, OnlyTheBestPatternApplies) {
  EXPECT_EQ(statuses("/app/files/a.txt"), kStaff);
  EXPECT_EQ(statuses("/app/a.pdf"), kStaff);
  EXPECT_EQ(statuses("/app/files/exact.txt"), kManager);
  EXPECT_EQ(statuses("/app/files/board/a.pdf"), kManager);
  EXPECT_EQ(statuses("/app/files/public/a.pdf"), kAll);
  EXPECT_EQ(statuses("/app/files.txt"), kAll);
  EXPECT_EQ(statuses("/app/files"), "401 403 302 403");
  EXPECT_EQ(statuses("/app/files/absent"), "401 403 404 403");
}

TEST_F(Constraints, ThoseOfOnePatternCombine) {
  EXPECT_EQ(statuses("/app/union"), "401 403 200 200");
  EXPECT_EQ(statuses("/app/opened"), kAll);
  EXPECT_EQ(statuses("/app/shut"), kNone);
  EXPECT_EQ(statuses("/app/any"), kUsers);
  EXPECT_EQ(statuses("/app/declared"), "401 403 200 200");
  EXPECT_EQ(statuses("/app/either"), kAll);
}

TEST_F(Constraints, UncoveredMethodsAreOpenAndReported) {
  EXPECT_EQ(statuses("/app/files/posts", "POST"), kStaff);
  EXPECT_EQ(statuses("/app/files/posts"), kAll);
  EXPECT_EQ(statuses("/app/others"), kAll);
  EXPECT_EQ(statuses("/app/others", "HEAD"), kStaff);
  EXPECT_EQ(answer("/app/others", {}, "PROPFIND"), "401");
  EXPECT_THAT(server->log(), HasSubstr("\"/files/posts\" leave out every method but POST. Anyone"));
  EXPECT_THAT(server->log(), HasSubstr("\"/others\" leave out GET. Anyone"));
  EXPECT_THAT(server->log(), Not(HasSubstr("\"/union\"")));
}

TEST_F(Constraints, NoSpellingOfAPathEscapes) {
  for (const char* target :
       {"/app//files/a.txt", "/app/files;a=b/a.txt", "/app/%66iles/a.txt", "/app/./files/a.txt",
        "/app/files/public/../a.txt", "//app/files/a.txt", "/app/a.pdf;.txt", "/app/a.pd%66",
        "/app;a/staff/who", "/app/open/../staff/who", "/app/staff/j_security_check"}) {
    EXPECT_EQ(answer(target), "401") << target;
  }
  for (const char* target : {"/app/a.pdf/", "/app/a.pdf/.", "/app/a.pdf%00", "/app/a.pdf%20",
                             "/app/files%2Fa.txt", "/app/files/public/..;/a.txt", "/app/A.PDF"}) {
    EXPECT_THAT(answer(target), testing::AnyOf("400", "401", "404")) << target;
  }
}

TEST_F(Constraints, CoverWelcomeFiles) {
  EXPECT_EQ(statuses("/app/files/"), kStaff);
  EXPECT_EQ(statuses("/app/hall/"), kStaff);
  EXPECT_EQ(statuses("/app/room/"), kStaff);
  EXPECT_EQ(statuses("/app/room/;a=b"), kStaff);
}

TEST_F(Constraints, AnOpenWelcomeFileOpensItsFolder) {
  server->deploy("porch", office_war(login_xml("BASIC") + constraint_xml({"/index.html"}, "") +
                                     constraint_xml({"/"}, roles_xml({"staff"})))
                              .file("index.html", "welcome"));
  EXPECT_EQ(answer("/porch/"), "welcome");
  EXPECT_EQ(statuses("/porch/login.html"), kStaff);
}

TEST_F(Constraints, DoNotApplyToAForward) {
  EXPECT_EQ(answer("/app/open/forward?to=/staff/who"), "null|null");
}

TEST_F(Constraints, CoverAWebSocketsHandshake) {
  server->deploy("chat", office_war(login_xml("BASIC")).classes("fixtures.security.chat"));
  const auto handshake = [](Headers headers) {
    headers.insert(headers.end(), {{"Upgrade", "websocket"},
                                   {"Connection", "Upgrade"},
                                   {"Sec-WebSocket-Version", "13"},
                                   {"Sec-WebSocket-Key", "AAAAAAAAAAAAAAAAAAAAAA=="}});
    Connection connection = server->connect();
    const int status = connection.request("GET", "/chat/staff/chat", headers).status;
    return status == 101 ? connection.receive_until("!").substr(2) : std::to_string(status);
  };
  EXPECT_EQ(handshake({}), "401");
  EXPECT_EQ(handshake(basic("guest")), "403");
  EXPECT_EQ(handshake(basic("clerk")), "clerk!");
}

TEST_F(Constraints, KeepWhatTheyGuardOutOfSharedCaches) {
  EXPECT_EQ(server->get("/app/a.pdf", basic("clerk")).header("Cache-Control"), "private");
  EXPECT_EQ(server->get("/app/staff/who", basic("clerk")).header("Cache-Control"), "private");
  EXPECT_EQ(server->get("/app/a.txt").header("Cache-Control"), std::nullopt);
}

TEST_F(Constraints, LeaveOpenFilesToTheHost) {
  const Headers session = with_session(server->get("/app/open/watch"));
  EXPECT_EQ(answer("/app/a.txt", session), "200");
  EXPECT_EQ(answer("/app/files/public/a.pdf", session), "200");
  EXPECT_EQ(answer("/app/open/watchedIsNew"), "true");
  EXPECT_EQ(answer("/app/a.pdf", session), "401");
  EXPECT_EQ(answer("/app/open/watchedIsNew"), "false");
}

TEST_F(Constraints, RefuseWhatNeedsHttpsIfThereIsNone) {
  EXPECT_EQ(statuses("/app/secure"), kNone);
  EXPECT_TRUE(server->logs("requests get 403, because a constraint asks for HTTPS"));
}

TEST_F(Constraints, ComeFromAnnotationsAndRegistrations) {
  server->deploy("code", annotated_war(""));
  for (const char* path : {"/inherited", "/xml", "/class", "/created"}) {
    EXPECT_EQ(statuses(std::string("/code") + path), kStaff) << path;
  }
  for (const char* path : {"/overruled", "/own", "/set-overruled", "/by-method", "/post-only"}) {
    EXPECT_EQ(statuses(std::string("/code") + path), kAll) << path;
  }
  EXPECT_EQ(statuses("/code/set"), kManager);
  EXPECT_EQ(statuses("/code/set-later"), kManager);
  EXPECT_EQ(answer("/code/own"), "[/set-overruled]");
  EXPECT_EQ(statuses("/code/by-method", "POST"), kUsers);
  EXPECT_EQ(statuses("/code/by-method", "PUT"), "401 403 403 403");
  EXPECT_EQ(statuses("/code/by-method", "DELETE"), kNone);
  EXPECT_EQ(statuses("/code/post-only", "POST"), kStaff);
  EXPECT_TRUE(unloads(*server, "code"));
}

TEST_F(Constraints, CanDenyUncoveredMethods) {
  server->deploy("strict", annotated_war("<deny-uncovered-http-methods/>" +
                                         constraint_xml({"/login.html"}, "",
                                                        elements("http-method", {"POST"}))));
  EXPECT_EQ(statuses("/strict/post-only"), kNone);
  EXPECT_EQ(statuses("/strict/post-only", "POST"), kStaff);
  EXPECT_EQ(statuses("/strict/login.html"), kNone);
  EXPECT_EQ(statuses("/strict/own", "PUT"), kAll);
}

TEST_F(Constraints, IgnoreTheAnnotationsOfACompleteDescriptorsServlets) {
  server->deploy("complete", annotated_war("", "metadata-complete='true'"));
  EXPECT_EQ(statuses("/complete/xml"), kAll);
  EXPECT_EQ(statuses("/complete/class"), kStaff);
}

TEST_F(Constraints, AnUnknownAuthMethodRefusesTheRelease) {
  const Response response = server->try_deploy("spnego", office_war(login_xml("SPNEGO")));
  EXPECT_EQ(response.status, 422);
  EXPECT_THAT(response.body, testing::AllOf(HasSubstr("SPNEGO"), HasSubstr("CLIENT-CERT")));
}

}  // namespace
}  // namespace cattery::test
