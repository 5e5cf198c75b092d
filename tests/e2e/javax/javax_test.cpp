#include <gmock/gmock.h>

#include "tests/support/server.h"
#include "tests/support/websocket.h"

namespace cattery::test {
namespace {

using testing::HasSubstr;

constexpr const char* kTill = "fixtures.migration.Till";

Jar stamp_library() {
  return Jar()
      .classes("fixtures.migration.Parts$Starter")
      .classes("fixtures.migration.Parts$Stamp")
      .file("META-INF/services/javax.servlet.ServletContainerInitializer",
            "fixtures.migration.Parts$Starter");
}

std::string signed_bytes(const Jar& jar) {
  const TempDir folder;
  const std::string store = folder / "keys.p12";
  jar.write(folder / "a.jar");
  for (std::vector<std::string> command :
       {std::vector<std::string>{"keytool", "-genkeypair", "-keyalg", "EC", "-dname", "CN=vendor"},
        {"jarsigner", folder / "a.jar", "mykey"}}) {
    command.insert(command.begin() + 1, {"-keystore", store, "-storepass", "for-a-test"});
    const CommandResult result = run_program(command);
    if (result.exit_code != 0) throw std::runtime_error(result.out + result.err);
  }
  return read_file(folder / "a.jar");
}

// As Maven packs an app for Tomcat 9 when nobody marked the APIs as provided.
War old_app() {
  War war;
  war.classes(kTill).classes("fixtures.migration.Parts$Echo");
  war.file("WEB-INF/classes/till.properties", "# caf\xe9\ntype=javax.servlet.http.Cookie\n");
  war.file("WEB-INF/lib/stamp.jar", signed_bytes(stamp_library()));
  for (const char* jar : {"javax.servlet-api", "javax.annotation-api", "jsr305", "jstl-1.2"}) {
    war.published_lib(jar);
  }
  war.file("WEB-INF/web.xml", R"(<web-app xmlns="http://xmlns.jcp.org/xml/ns/javaee" version="4.0">
    <context-param>
      <param-name>javax.servlet.jsp.jstl.fmt.locale</param-name><param-value>de</param-value>
    </context-param>
    <error-page>
      <exception-type>javax.el.ELException</exception-type>
      <location>/error.jsp</location>
    </error-page></web-app>)");
  war.file(
      "WEB-INF/tags/method.tag",
      R"(<%@ attribute name="of" type="javax.servlet.http.HttpServletRequest" %>${of.method})");
  war.file("page.jsp",
           R"(<%@ page pageEncoding="ISO-8859-1" contentType="text/plain;charset=UTF-8" %>)"
           R"(<%@ taglib prefix="fmt" uri="http://java.sun.com/jsp/jstl/fmt" %>)"
           R"(<%@ taglib prefix="own" tagdir="/WEB-INF/tags" %>)"
           "caf\xe9 "
           R"(<fmt:formatNumber value="${1.5}"/> <own:method of="${pageContext.request}"/>)");
  war.file("fail.jsp", R"(<% if (true) throw new javax.el.ELException("shut"); %>)");
  war.file("error.jsp", "${requestScope['javax.servlet.error.request_uri']}");
  return war;
}

class Javax : public testing::Test {
 protected:
  static void SetUpTestSuite() {
    server_ = std::make_unique<Server>();
    war_ = old_app().bytes();
    write_file(server_->home() / "webapps/old.war", war_);
    server_
        ->configure(
            "apps: {never: {deploy: {convert_javax: never}}, "
            "always: {deploy: {convert_javax: always}}}")
        .start();
  }
  static void TearDownTestSuite() { server_.reset(); }

  static std::string till(const std::string& what, const Headers& headers = {}) {
    return server_->get("/old/till/" + what, headers).body;
  }
  static std::string converted(const std::string& app) {
    const boost::json::value status = server_->admin("GET", "/api/apps/" + app).json();
    const auto* text = status.as_object().if_contains("converted");
    return text && text->is_string() ? text->get_string().c_str() : "no";
  }

  static inline std::unique_ptr<Server> server_;
  static inline std::string war_;
};

TEST_F(Javax, ReportsTheConversionAndLeavesTheUsersFile) {
  EXPECT_THAT(server_->log(), HasSubstr("old: converted from javax.servlet, since fixtures."));
  EXPECT_THAT(converted("old"), HasSubstr("7 files and 4 jars changed"));
  EXPECT_TRUE(read_file(server_->home() / "webapps/old.war") == war_);
}

TEST_F(Javax, MovesAnnotationsSignaturesAndStrings) {
  EXPECT_EQ(till("constructed"), "true");
  EXPECT_EQ(till("signature"), "java.util.List<jakarta.servlet.http.Cookie>");
  EXPECT_EQ(till("temp"), "true");
  EXPECT_EQ(till("configured"), "class jakarta.servlet.http.Cookie");
}

TEST_F(Javax, LeavesWhatTheJdkAndJsr305Own) {
  EXPECT_EQ(
      till("jdk"),
      "[javax.sql.DataSource, javax.transaction.xa.Xid, javax.annotation.processing.Processor]");
  EXPECT_EQ(till("jsr305"), "interface javax.annotation.Nonnull");
}

TEST_F(Javax, ASwitchOnStringsFindsItsMovedCases) {
  EXPECT_EQ(till("switch?jakarta.servlet.error.message"), "message");
  EXPECT_EQ(till("switch?jakarta.servlet.error.status_code"), "status");
  EXPECT_EQ(till("switch?plain"), "plain");
  EXPECT_EQ(till("switch?jakarta.el.2"), "second");
  EXPECT_EQ(till("switch?javax.el.2"), "other");
}

TEST_F(Javax, RemovedMethodsGoToTheirSuccessors) {
  const Response put = server_->get("/old/till/put?tea");
  EXPECT_EQ(put.body, "http://elsewhere.example/");
  EXPECT_EQ(till("get", {{"Cookie", put.cookie()}}), "tea");
}

TEST_F(Javax, ASignedLibraryStartsByItsServiceFile) {
  EXPECT_EQ(server_->get("/old/till/temp").header("Stamp"), "unsigned");
}

TEST_F(Javax, RunsPagesTagFilesAndTagLibraries) {
  EXPECT_EQ(server_->get("/old/page.jsp").body, "café 1,5 GET");
  EXPECT_EQ(server_->get("/old/fail.jsp").body, "/old/fail.jsp");
}

TEST_F(Javax, RunsAWebSocketEndpoint) {
  WebSocket socket(server_->port(), "/old/echo");
  socket.send_text("hello");
  EXPECT_EQ(socket.receive_text(), "hello");
}

TEST_F(Javax, ReloadsFromTheCacheAndUnloads) {
  ASSERT_EQ(server_->admin("POST", "/api/apps/old/reload").status, 200);
  EXPECT_THAT(converted("old"), HasSubstr("4 of the jars from the cache"));
  EXPECT_EQ(till("temp"), "true");
  const boost::json::value retired = server_->admin("POST", "/api/retired/collect").json();
  EXPECT_EQ(retired.as_array().back().at("state"), "unloaded");
}

TEST_F(Javax, AJakartaAppStaysAsItIsUnlessTheConfigSaysOtherwise) {
  const War war = War().classes("fixtures.migration.Parts$Modern").lib("a.jar", stamp_library());
  server_->deploy("modern", war);
  EXPECT_EQ(converted("modern"), "no");
  EXPECT_EQ(server_->get("/modern/modern").body, "javax.servlet stays");

  server_->deploy("always", war);
  EXPECT_EQ(server_->get("/always/modern").header("Stamp"), "unsigned");
}

TEST_F(Javax, IsRefusedWithTheWayOutWhereConversionIsOff) {
  const Response response = server_->try_deploy("never", War().classes(kTill));
  EXPECT_EQ(response.status, 422);
  EXPECT_THAT(response.body, HasSubstr("deploy.convert_javax"));
}

}  // namespace
}  // namespace cattery::test
