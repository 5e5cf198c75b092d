#include <fmt/core.h>

#include "tests/e2e/naming/scene.h"

namespace cattery::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

// The lines, as one entry after the other.
auto prints(const std::string& app, const std::vector<std::string>& lines) {
  std::string pattern;
  for (const std::string& line : lines) pattern += fmt::format("[^\n]* {}: {}\n", app, line);
  return testing::ContainsRegex(pattern);
}

constexpr std::string_view kDesk = R"(
  <servlet>
    <servlet-name>desk</servlet-name><servlet-class>fixtures.naming.injected.Desk</servlet-class>
  </servlet>
  <servlet-mapping><servlet-name>desk</servlet-name><url-pattern>/desk</url-pattern></servlet-mapping>)";

constexpr std::string_view kCallbacks = R"(
  <post-construct>
    <lifecycle-callback-class>fixtures.naming.injected.Desk</lifecycle-callback-class>
    <lifecycle-callback-method>named</lifecycle-callback-method>
  </post-construct>
  <pre-destroy>
    <lifecycle-callback-class>fixtures.naming.injected.Desk</lifecycle-callback-class>
    <lifecycle-callback-method>leaving</lifecycle-callback-method>
  </pre-destroy>)";

std::string desk_target(const std::string& member) {
  return "<injection-target><injection-target-class>fixtures.naming.injected.Desk"
         "</injection-target-class><injection-target-name>" +
         member + "</injection-target-name></injection-target>";
}

std::string desk_entries() {
  return std::string(kDesk) +
         env_entry("greeting", "java.lang.String", "hello", desk_target("target")) +
         env_entry("seats", "", "4") +
         env_entry("fixtures.naming.injected.Base/inherited", "java.lang.String", "old") +
         env_entry("fixtures.naming.injected.Desk/colour", "java.lang.String", "oak");
}

class Injection : public NamingScene {
 protected:
  static void SetUpTestSuite() { start("apps: {platform: {loader: {shared: [platform]}}}"); }

  static War war(std::string_view more = "") {
    return explorer_war(desk_entries().append(more)).classes("fixtures.naming.injected");
  }
  std::string desk() const { return server().get("/" + app + "/desk").body; }
  std::string make(const std::string& part) const {
    return ask("make", "fixtures.naming.injected.Parts$" + part);
  }
};

TEST_F(Injection, AServletIsInjectedThenCalledBackAndThenInitialised) {
  deploy("desk", war());
  EXPECT_EQ(env("alsoByClass"), "String hello") << "before the servlet is made";
  EXPECT_EQ(env("seats"), "Integer 4");
  EXPECT_EQ(desk(),
            "visible=hello; colour=oak; base inherited=old; desk 4 hello default hello; init");
  EXPECT_THAT(server().log(),
              HasSubstr("No environment entry is named fixtures.naming.injected.Desk/optional"));
  EXPECT_EQ(retire().at("state"), "unloaded");
  EXPECT_THAT(server().log(), prints("desk", {"desk destroyed", "base gone", "desk gone"}));
}

TEST_F(Injection, ADescriptorReplacesTheAnnotationsOfAClass) {
  deploy("named", war(std::string(kCallbacks) +
                      env_entry("extra", "java.lang.Integer", "9", desk_target("seats")) +
                      env_entry("paint", "", "red", desk_target("colour")) +
                      env_entry("unset", "java.lang.String", "", desk_target("optional"))));
  EXPECT_EQ(desk(), "visible=hello; colour=red; base inherited=old; named 9 hello; init");
  retire();
  EXPECT_THAT(server().log(), prints("named", {"desk destroyed", "base gone", "desk leaving"}));
}

TEST_F(Injection, WithCompleteMetadataOnlyTheDescriptorCounts) {
  deploy("complete",
         war().web_xml(desk_entries().append(kCallbacks), R"(metadata-complete="true")"));
  EXPECT_EQ(desk(), "named 0 hello; init");
}

TEST_F(Injection, EachKindOfComponentIsInjectedUnlessTheAppMadeIt) {
  deploy("kinds", war("<listener><listener-class>fixtures.naming.injected.Parts$Setup"
                      "</listener-class></listener>"));
  EXPECT_THAT(server().log(), HasSubstr("kinds: setup hello"));
  EXPECT_THAT(server().get("/kinds/desk").all("X-Greeting"), ElementsAre("hello", "hello", "null"));
  EXPECT_EQ(server().get("/kinds/absent?async").body, "hello");
  EXPECT_EQ(retire().at("state"), "unloaded");
  EXPECT_THAT(server().log(), AllOf(HasSubstr("created gone"), Not(HasSubstr("handmade gone"))));
}

TEST_F(Injection, TagHandlersAndEndpointsAreInjectedToo) {
  deploy("others", war()
                       .classes("fixtures.naming.others")
                       .file("page.jsp", R"(<%@ taglib prefix="t" uri="/WEB-INF/t.tld" %><t:hi/>)")
                       .file("WEB-INF/t.tld", R"(
    <taglib xmlns="https://jakarta.ee/xml/ns/jakartaee" version="3.0">
      <tlib-version>1.0</tlib-version><short-name>t</short-name>
      <tag>
        <name>hi</name><tag-class>fixtures.naming.others.GreetingTag</tag-class>
        <body-content>empty</body-content>
      </tag>
    </taglib>)"));
  EXPECT_EQ(server().get("/others/page.jsp").body, "hello from a tag");
  {
    Connection socket = server().connect();
    socket.send(
        "GET /others/socket HTTP/1.1\r\nHost: a\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
        "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n");
    EXPECT_THAT(socket.receive_until(" from an endpoint"), HasSubstr("hello from"));
  }
  EXPECT_TRUE(server().logs("endpoint gone"));
  EXPECT_EQ(retire().at("state"), "unloaded");
}

TEST_F(Injection, AFaultNamesTheMember) {
  deploy("faults", war(env_entry("lost", "java.lang.String", "x", desk_target("taget"))));
  EXPECT_THAT(make("WrongType"), HasSubstr("WrongType.source: it is a java.lang.String of the JDK, "
                                           "not a javax.sql.DataSource"));
  EXPECT_THAT(make("Unprovided"), AllOf(HasSubstr("Cannot inject url/home into"),
                                        HasSubstr("Define it under apps.faults.naming.resources")));
  EXPECT_THAT(make("NoSetter"), HasSubstr("Make it a setter with one parameter"));
  EXPECT_THAT(make("TwoCallbacks"), HasSubstr("has more than one PostConstruct method"));
  EXPECT_THAT(make("FailingCallback"), HasSubstr("IllegalStateException: not today"));
  EXPECT_NE(server().get("/faults/desk").status, 200);
  EXPECT_THAT(server().log(), HasSubstr("An injection-target names taget, but"));
}

TEST_F(Injection, AnnotationsOfOtherApisCountOnlyIfTheServerHasTheApi) {
  const War client = war().classes("fixtures.naming.foreign");
  deploy("bundled", War(client).classes("jakarta.ejb"));
  EXPECT_EQ(ask("make", "fixtures.naming.foreign.Client"), "null");

  Jar().classes("jakarta.ejb").write(server().home() / "platform/ejb.jar");
  deploy("platform", client);
  EXPECT_EQ(ask("make", "fixtures.naming.foreign.Client"), "hello");
}

}  // namespace
}  // namespace cattery::test
