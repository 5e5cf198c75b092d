#include "tests/server/descriptor/assembly.h"

namespace cattery::descriptor {
namespace {

using Refusal = AssemblyTest;

TEST_F(Refusal, NamesEachClassOfTomcatsThatIsNotSupplied) {
  for (const std::string& xml :
       {declare("filter", "f", "org.apache.catalina.filters.CsrfPreventionFilter"),
        declare("servlet", "s", "org.apache.catalina.servlets.CGIServlet"),
        listener("org.apache.jasper.runtime.Other")}) {
    war = test::War().web_xml(xml);
    EXPECT_THAT(error(), testing::ContainsRegex("WEB-INF/web.xml:.*-class>org.apache")) << xml;
    war = test::War().lib("a.jar", fragment(xml));
    EXPECT_THAT(error(), AllOf(HasSubstr("of Tomcat's own"), HasSubstr("a.jar!"))) << xml;
  }
  war = test::War().web_xml(declare("filter", "f", "org.apache.catalina.filters.CorsFilter") +
                            declare("servlet", "s", "org.apache.jasper.servlet.JspServlet"));
  EXPECT_EQ(error(), "accepted");
}

TEST_F(Refusal, NamesTheCatalinaClassThatAComponentExtends) {
  war.classes(annotated("Gateway")).web_xml(declare("servlet", "s", annotated("Gateway")));
  EXPECT_THAT(error(), HasSubstr("Gateway extends org.apache.catalina.servlets.WebdavServlet"));
}

TEST_F(Refusal, GivesEveryReasonAtOnce) {
  war.web_xml(declare("filter", "f", "org.apache.catalina.filters.RateLimitFilter"));
  war.file("META-INF/context.xml",
           "<Context><Valve className='V'/><Realm className='R'/></Context>");
  war.classes(annotated("OldFilter"));
  EXPECT_THAT(error(), AllOf(HasSubstr("RateLimitFilter"), HasSubstr("context.xml:1: <Valve> V"),
                             HasSubstr("context.xml:1: <Realm> R"), HasSubstr("@WebFilter")));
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

}  // namespace
}  // namespace cattery::descriptor
