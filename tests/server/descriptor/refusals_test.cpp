#include "tests/server/descriptor/assembly.h"

namespace cattery::descriptor {
namespace {

using Refusal = AssemblyTest;

TEST_F(Refusal, CoversDescriptorsAndFragments) {
  const std::pair<std::string, const char*> declarations[] = {
      {"<security-constraint/>", "Container-managed security"},
      {"<login-config/>", "Container-managed security"},
      {"<deny-uncovered-http-methods/>", "Container-managed security"},
      {declare("servlet", "page", "", tag("jsp-file", "/a.jsp")), "JSP pages"},
      {declare("servlet", "page", "org.apache.jasper.servlet.JspServlet"), "JSP pages"},
      {map_to("servlet", "jsp", "*.html"), "JSP pages"},
      {"<env-entry/>", "JNDI"},
      {"<resource-ref/>", "JNDI"},
      {"<post-construct/>", "Lifecycle callbacks"},
      {declare("filter", "cors", "org.apache.catalina.filters.CorsFilter"), "CorsFilter"},
  };
  for (const auto& [xml, reason] : declarations) {
    war = test::War().web_xml(xml);
    EXPECT_THAT(error(), AllOf(HasSubstr(reason), HasSubstr("WEB-INF/web.xml:"))) << xml;
    war = test::War().lib("a.jar", fragment(xml));
    EXPECT_THAT(error(), AllOf(HasSubstr(reason), HasSubstr("a.jar!"))) << xml;
  }
}

TEST_F(Refusal, GivesEveryReasonAtOnce) {
  war.file("WEB-INF/web.xml", tag("web-app", "\n<security-constraint/>\n<login-config/>" +
                                                 map_to("servlet", "jsp", "*.html")));
  war.file("META-INF/context.xml", "<Context><Valve/><Realm/><Resource/></Context>");
  war.classes(annotated("Chat")).classes(annotated("Injected"));
  std::string message = error();
  for (const char* reason :
       {"web.xml:2: <security-constraint>", "web.xml:3: <login-config>", "JSP pages",
        "context.xml:1: <Valve>", "context.xml:1: <Realm>", "context.xml:1: <Resource>",
        "$Chat in WEB-INF/classes: @ServerEndpoint", "$Injected: @Resource"}) {
    EXPECT_THAT(message, HasSubstr(reason));
  }
}

TEST_F(Refusal, FindsServletSecurityOnASuperclassInTheParent) {
  shared.classes(annotated("Guarded"));
  war.classes(annotated("Vault"));
  EXPECT_THAT(error(), HasSubstr("$Guarded: @ServletSecurity"));
}

TEST_F(Refusal, LeavesInjectionIntoOtherClassesToTheAppsFramework) {
  war.classes(annotated("Bean"));
  EXPECT_EQ(error(), "accepted");
}

TEST_F(Refusal, RecognisesAJavaxAppHoweverItStarts) {
  test::Jar framework =
      test::Jar().file("META-INF/services/javax.servlet.ServletContainerInitializer", "I");
  for (const test::War& app : {
           test::War().classes(annotated("Old")).web_xml(declare("servlet", "s", annotated("Old"))),
           test::War().classes(annotated("OldFilter")).classes(annotated("Plain")),
           test::War().lib("a.jar", test::Jar().classes(annotated("OldFilter"))),
           test::War().lib("framework.jar", framework),
       }) {
    war = app;
    EXPECT_THAT(error(), HasSubstr("The javax.servlet API"));
  }
}

TEST_F(Refusal, AJakartaAppMayCarryJavaxLibraries) {
  war.classes(annotated("Plain")).published_lib("javax.servlet-api");
  war.lib("a.jar", test::Jar().classes(annotated("Old")).classes(annotated("OldFilter")));
  EXPECT_THAT(assembled().warnings, ElementsAre(HasSubstr("a.jar: @WebFilter is ignored")));
}

TEST_F(Refusal, JspFilesAloneGiveAWarning) {
  war.file("a.jsp", "").file("WEB-INF/views/b.jspx", "");
  EXPECT_THAT(assembled().warnings,
              ElementsAre(HasSubstr("does not run JSP pages, and the app has 2")));
}

}  // namespace
}  // namespace cattery::descriptor
