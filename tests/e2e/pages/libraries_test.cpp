#include "tests/e2e/pages/pages.h"

namespace cattery::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

constexpr const char* kListener =
    "<listener><listener-class>fixtures.pages.Tags$Listener</listener-class></listener>";

// A page that reaches the app's classes in every way that Jasper and EL keep something of.
const std::string kBusyPage =
    taglib("urn:own") +
    R"(<%@ taglib prefix="c" uri="jakarta.tags.core" %><%@ page import="fixtures.pages.Cat" %>)"
    R"(<%@ taglib prefix="fmt" uri="jakarta.tags.fmt" %>)"
    R"(<%@ taglib prefix="f" tagdir="/WEB-INF/tags" %>)"
    R"(<jsp:useBean id="cat" class="fixtures.pages.Cat" scope="application"/>)"
    R"(<jsp:setProperty name="cat" property="*"/>)"
    R"(<t:box>${t:shout(cat.name)} ${cat.call(2)} ${cat.toy.colour} ${Cat.shout('a')}</t:box>)"
    R"(<c:forEach var="n" items="${[1, 2].stream().map(x -> x * cat.lives).toList()}">)"
    R"(<f:item>${n}</f:item></c:forEach>)"
    R"(<fmt:bundle basename="words"><fmt:message key="end"/></fmt:bundle>)";
constexpr const char* kBusyAnswer = "[TABBY meowmeow red A](7)(14)fin";

War busy_war() {
  return with_jstl(War())
      .classes("fixtures.pages")
      .file("WEB-INF/own.tld", tld("urn:own"))
      .file("WEB-INF/tags/item.tag", "(<jsp:doBody/>)")
      .file("WEB-INF/classes/words.properties", "end=fin")
      .file("busy.jsp", kBusyPage)
      .web_xml(front_servlet("/front"));
}

TEST_F(Pages, FindTagLibrariesWhereverTheSpecificationPutsThem) {
  const std::string tag_file =
      "<tag-file><name>f</name><path>/META-INF/tags/f.tag</path></tag-file>";
  War war;
  war.classes("fixtures.pages")
      .file("WEB-INF/tlds/deep/a.tld", tld("urn:folder"))
      .file("WEB-INF/classes/META-INF/b.tld", tld("urn:classes"))
      .file("WEB-INF/c.xml", tld("urn:unused"))
      .file("WEB-INF/old.tld", R"(<!DOCTYPE taglib PUBLIC
          "-//Sun Microsystems, Inc.//DTD JSP Tag Library 1.2//EN" "web-jsptaglibrary_1_2.dtd">
        <taglib><tlib-version>1</tlib-version><jsp-version>1.2</jsp-version>
          <short-name>t</short-name><uri>urn:old</uri>
          <tag><name>box</name><tag-class>fixtures.pages.Tags$Box</tag-class></tag></taglib>)")
      .lib("my tags.jar", Jar()
                              .file("META-INF/deep/d.tld", tld("urn:jar", kListener + tag_file))
                              .file("META-INF/tags/f.tag", "${'from a jar'}"))
      .file("more.jsp", taglib("urn:jar") + "<t:f/>, <t:life/>, ${heard}")
      .web_xml(R"(<jsp-config><taglib><taglib-uri>urn:declared</taglib-uri>
        <taglib-location>c.xml</taglib-location></taglib></jsp-config>)");
  const std::vector<std::string> uris = {"urn:folder", "urn:classes",  "urn:old",
                                         "urn:jar",    "urn:declared", "/WEB-INF/tlds/deep/a.tld"};
  std::string page;
  for (std::size_t i = 0; i < uris.size(); ++i) {
    const std::string name = "WEB-INF/" + std::to_string(i) + ".jsp";
    war.file(name, taglib(uris[i]) + "<t:box>" + std::to_string(i) + "</t:box>");
    page += "<jsp:include page='" + name + "'/>";
  }
  server().deploy("libraries", war.file("all.jsp", page));
  EXPECT_EQ(text("/libraries/all.jsp"), "[0][1][2][3][4][5]");
  EXPECT_EQ(text("/libraries/more.jsp"), "from a jar, prepared run disposed, once");
  EXPECT_EQ(retire("libraries"), "unloaded");
}

TEST_F(Pages, ABrokenTagLibraryIsNamed) {
  const Response refusal = server().try_deploy(
      "bad-tld", War().file("WEB-INF/bad.tld", std::string("<taglib>") + kListener));
  EXPECT_EQ(refusal.status, 422);
  EXPECT_THAT(refusal.body, HasSubstr("WEB-INF/bad.tld"));
}

TEST_F(Pages, UnloadWithTheirApp) {
  server().deploy("busy", busy_war());
  for (int round = 0; round < 2; ++round) EXPECT_EQ(text("/busy/busy.jsp?lives=7"), kBusyAnswer);
  EXPECT_EQ(text("/busy/front?el=cat.toy.colour"), "red");
  EXPECT_EQ(retire("busy"), "unloaded");
  EXPECT_THAT(server().log(), testing::Not(HasSubstr("busy: generation 1 needed")));
}

TEST(TheFirstPage, LeavesNoStackTraceOfItsAppInTheCompiler) {
  Server server;
  server.configure("deploy: {skip_repairs: [stack-traces]}").start();
  server.deploy("first", busy_war().file("p.jsp", "${1}"));
  EXPECT_EQ(server.get("/first/front?view=/p.jsp").body, "1");
  server.admin("DELETE", "/api/apps/first");
  EXPECT_EQ(server.admin("POST", "/api/retired/collect").json().at(0).at("state"), "unloaded");
}

TEST_F(Pages, OutliveAnAppThatReplacedTheirFactory) {
  server().deploy("bystander", War().file("p.jsp", "${1}"));
  server().deploy("meddler", War()
                                 .classes("fixtures.pages")
                                 .web_xml("<listener><listener-class>fixtures.pages.Setup$Meddler</"
                                          "listener-class></listener>"));
  EXPECT_EQ(retire("meddler"), "unloaded");
  EXPECT_EQ(text("/bystander/p.jsp"), "1");
}

TEST_F(Pages, OurJasperWinsOverABundledTomcat) {
  War war = busy_war();
  for (const char* jar : {"tomcat-embed-core-", "tomcat-embed-el-", "tomcat-embed-jasper-"}) {
    war.published_lib(jar);
  }
  server().deploy("bundled", war.published_lib("ecj-"));
  EXPECT_EQ(text("/bundled/busy.jsp?lives=7"), kBusyAnswer);
  const std::string origin = "/bundled/front?class=org.apache.";
  EXPECT_EQ(text(origin + "jasper.runtime.HttpJspBase"), "server");
  EXPECT_EQ(text(origin + "el.ExpressionFactoryImpl"), "server");
  EXPECT_EQ(text(origin + "catalina.filters.CorsFilter"), "server");
  EXPECT_EQ(text(origin + "catalina.startup.Tomcat"), "app");
  EXPECT_EQ(text(origin + "tomcat.util.res.StringManager"), "app");
  EXPECT_EQ(retire("bundled"), "unloaded");
}

TEST_F(Pages, AppsSeeTomcatsUtilitiesButNotTheCompiler) {
  server().deploy("sight", War().classes("fixtures.pages").web_xml(front_servlet("/")));
  const std::string origin = "/sight/?class=org.";
  EXPECT_EQ(text(origin + "apache.juli.logging.LogFactory"), "server");
  EXPECT_EQ(text(origin + "apache.tomcat.util.json.JSONFilter"), "server");
  EXPECT_THAT(text(origin + "apache.jasper.compiler.Compiler"), StartsWith("missing"));
  EXPECT_THAT(text(origin + "eclipse.jdt.internal.compiler.Compiler"), StartsWith("missing"));
  EXPECT_THAT(text(origin + "apache.catalina.core.StandardContext"),
              AllOf(HasSubstr("StandardContext"), HasSubstr("Cattery does not have")));
}

// On a server of its own, since what the first app brings could stay in Jasper's static fields.
TEST(FirstPages, TheirAppMayBringItsOwnElAndUseASharedLibrary) {
  Server server;
  Jar()
      .classes("fixtures.pages.Tags")
      .file("META-INF/shared.tld", tld("urn:shared", kListener))
      .write(server.home() / "lib/tags.jar");
  server.start().deploy(
      "own-el", War()
                    .classes("fixtures.pages.Cat")
                    .published_lib("expressly-")
                    .file("p.jsp", taglib("urn:shared") +
                                       "<t:box>${t:shout(heard)}</t:box> <%= jakarta.el.ELManager"
                                       ".getExpressionFactory().getClass().getPackageName() %>"));
  EXPECT_EQ(server.get("/own-el/p.jsp").body, "[ONCE] org.glassfish.expressly");
  server.admin("DELETE", "/api/apps/own-el");
  EXPECT_EQ(server.admin("POST", "/api/retired/collect").json().at(0).at("state"), "unloaded");
}

}  // namespace
}  // namespace cattery::test
