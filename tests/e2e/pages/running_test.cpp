#include "tests/e2e/pages/pages.h"

namespace cattery::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kPaths = "<%= request.getServletPath() %> <%= request.getPathInfo() %>";

TEST_F(Pages, RunInBothSyntaxesAndDispatchToEachOther) {
  server().deploy(
      "plain",
      War()
          .file("sum.jsp", "<%! record Pair(int a, int b) {} %><%= new Pair(1, 2) %> ${1 + 2}")
          .file("doc.jspx", R"(<p xmlns:jsp="http://java.sun.com/JSP/Page">${param.q}</p>)")
          .file("a b/é.jsp", R"(<%@ page pageEncoding="UTF-8" %>é)")
          .file("marked.jsp", "\uFEFFé\r\n")
          .file("outer.jsp", R"(<%@ include file="WEB-INF/head.jspf" %><jsp:include )"
                             R"(page="WEB-INF/in.jsp"><jsp:param name="q" value="in"/>)"
                             R"(</jsp:include><jsp:include page="note.txt"/>)")
          .file("on.jsp", R"(dropped<jsp:forward page="WEB-INF/in.jsp?q=on"/>)")
          .file("WEB-INF/head.jspf", "head ")
          .file("WEB-INF/in.jsp", "${param.q}")
          .file("note.txt", "\uFEFF é")
          .lib("skin.jar", Jar().file("META-INF/resources/skin/index.jsp", "${'jar'}")));
  EXPECT_EQ(text("/plain/sum.jsp"), "Pair[a=1, b=2] 3");
  EXPECT_THAT(text("/plain/doc.jspx?q=xml"), testing::EndsWith("?>\n<p>xml</p>"));
  EXPECT_EQ(text("/plain/a%20b/%C3%A9.jsp"), "é");
  EXPECT_EQ(text("/plain/marked.jsp"), "é\r\n");
  EXPECT_EQ(text("/plain/outer.jsp"), "head in é");
  EXPECT_EQ(text("/plain/on.jsp"), "on");
  EXPECT_EQ(text("/plain/skin/"), "jar");
  EXPECT_EQ(text("/plain/absent.jsp"), "404");
  EXPECT_EQ(text("/plain/WEB-INF/in.jsp"), "404");
  EXPECT_EQ(server().request("PUT", "/plain/sum.jsp").status, 405);
}

TEST_F(Pages, ARedeployBringsThePageOfTheNewRelease) {
  for (const char* release : {"1", "2"}) {
    server().deploy("releases", War().file("index.jsp", release));
    EXPECT_EQ(text("/releases/"), release);
  }
}

TEST_F(Pages, AWelcomePageCountsOnlyIfItExists) {
  server().deploy(
      "welcome",
      War().classes("fixtures.pages").file("shop/index.jsp", kPaths).web_xml(front_servlet("/")));
  EXPECT_EQ(text("/welcome/"), "front /");
  EXPECT_EQ(text("/welcome/shop/"), "/shop/index.jsp null");
  EXPECT_EQ(text("/welcome/any?view=/shop/index.jsp"), "/shop/index.jsp null");
}

TEST_F(Pages, AWelcomePageMayBeInWebInf) {
  const std::string list = R"(<welcome-file-list>
    <welcome-file>/WEB-INF/home.jsp</welcome-file><welcome-file>home.jsp</welcome-file>
    </welcome-file-list>)";
  server().deploy("private", War().file("WEB-INF/home.jsp", kPaths).web_xml(list));
  EXPECT_EQ(text("/private/"), "/WEB-INF/home.jsp null");
  EXPECT_EQ(text("/private/WEB-INF/"), "404");
  EXPECT_EQ(text("/private/WEB-INF/home.jsp"), "404");
}

TEST_F(Pages, NoSpellingOfAPathGivesTheSource) {
  const std::string source = "<% /* secret */ %>ran";
  server().deploy("guarded", War()
                                 .classes("fixtures.pages")
                                 .file("p.jsp", source)
                                 .file("UPPER.JSP", source)
                                 .file("part.jspf", source)
                                 .file("static/p.jsp", source)
                                 .file("front/p.jsp", source)
                                 .web_xml(front_servlet("/front/*") + R"(
    <servlet-mapping><servlet-name>default</servlet-name>
      <url-pattern>/static/*</url-pattern></servlet-mapping>)"));
  for (const std::string path :
       {"p.jsp", "p.jsp;x", "p.js%70", "./p.jsp", "/p.jsp", "p.jsp/.", "p.jsp/x/.."}) {
    EXPECT_EQ(text("/guarded/" + path), "ran") << path;
  }
  for (const std::string path :
       {"p.jsp/", "p.jsp.", "p.jsp%20", "p.jsp%00", "p.jsp%5C", "p.JSP", "p.jsp::$DATA",
        "UPPER.JSP", "part.jspf", "static/p.jsp", "front/p.jsp?static"}) {
    const Response response = server().get("/guarded/" + path);
    EXPECT_THAT(response.status, testing::AnyOf(400, 404)) << path;
    EXPECT_THAT(response.body, Not(HasSubstr("secret"))) << path;
  }
}

TEST_F(Pages, AFailureGoesToTheLogAndNotToTheClient) {
  server().deploy("faulty", War()
                                .file("broken.jsp", "\n<% int secret = unknownName; %>")
                                .file("unclosed.jsp", "<% secret")
                                .file("throws.jsp", R"(<% Integer.parseInt("secret"); %>)"));
  for (const std::string page : {"broken", "unclosed", "throws"}) {
    const Response response = server().get("/faulty/" + page + ".jsp");
    EXPECT_EQ(response.status, 500) << page;
    EXPECT_THAT(response.body, AllOf(Not(HasSubstr("secret")), Not(HasSubstr("jasper"))));
  }
  EXPECT_TRUE(server().logs("line: [2] in the jsp file: [/broken.jsp]"));
  EXPECT_TRUE(server().logs("unknownName cannot be resolved"));
}

TEST_F(Pages, ServeAsErrorPagesAndHaveTheirOwn) {
  server().deploy(
      "errors", War()
                    .file("throws.jsp", R"(<% Integer.parseInt("x"); %>)")
                    .file("own.jsp", R"(<%@ page errorPage="/WEB-INF/e.jsp" %><% "".charAt(1); %>)")
                    .file("WEB-INF/e.jsp", R"(<%@ page isErrorPage="true" %>)"
                                           "${pageContext.errorData.statusCode} "
                                           "<%= exception == null ? null : exception.getClass() %>")
                    .web_xml(R"(
    <error-page><exception-type>java.lang.NumberFormatException</exception-type>
      <location>/WEB-INF/e.jsp</location></error-page>
    <error-page><error-code>404</error-code><location>/WEB-INF/e.jsp</location></error-page>)"));
  EXPECT_EQ(server().get("/errors/throws.jsp").body, "500 class java.lang.NumberFormatException");
  EXPECT_EQ(server().get("/errors/own.jsp").body,
            "500 class java.lang.StringIndexOutOfBoundsException");
  EXPECT_EQ(server().request("DELETE", "/errors/absent.jsp").body, "404 null");
}

TEST_F(Pages, AreServletsByDescriptorAndByCode) {
  server().deploy("named",
                  War()
                      .classes("fixtures.pages")
                      .file("WEB-INF/named.jsp",
                            R"(<%= config.getServletName() %> )"
                            R"(<%= config.getInitParameter("colour") %> ${managedCat.name})")
                      .file("other.page", "${6 * 7}")
                      .web_xml(R"(
    <listener><listener-class>fixtures.pages.Setup</listener-class></listener>
    <servlet><servlet-name>jsp</servlet-name>
      <init-param><param-name>xpoweredBy</param-name><param-value>true</param-value></init-param>
    </servlet>
    <servlet><servlet-name>declared</servlet-name><jsp-file>/WEB-INF/named.jsp</jsp-file>
      <init-param><param-name>colour</param-name><param-value>black</param-value></init-param>
      <load-on-startup>1</load-on-startup></servlet>
    <servlet-mapping><servlet-name>declared</servlet-name>
      <url-pattern>/declared</url-pattern></servlet-mapping>)"));
  EXPECT_EQ(text("/named/declared"), "declared black Tabby");
  EXPECT_EQ(text("/named/added/x"), "added grey Tabby");
  EXPECT_EQ(text("/named/other.page"), "42");
  EXPECT_EQ(server().get("/named/declared").header("X-Powered-By"), "JSP/4.0");
  EXPECT_EQ(retire("named"), "unloaded");
}

TEST_F(Pages, TheirServletCanBeReplacedOrNamed) {
  const auto answer_with = [](const std::string& elements) {
    server().deploy("replaced",
                    War().classes("fixtures.pages").file("p.jsp", "${1}").web_xml(elements));
    return text("/replaced/p.jsp");
  };
  const auto jsp_servlet = [](const std::string& type) {
    return "<servlet><servlet-name>jsp</servlet-name><servlet-class>" + type +
           "</servlet-class></servlet>";
  };
  EXPECT_EQ(answer_with(jsp_servlet("org.apache.jasper.servlet.JspServlet")), "1");
  EXPECT_EQ(answer_with(jsp_servlet("fixtures.pages.Front")), "front /p.jsp");
  EXPECT_EQ(answer_with(front_servlet("*.jsp")), "front /p.jsp");
  EXPECT_EQ(
      answer_with(
          "<listener><listener-class>fixtures.pages.Setup$Usurper</listener-class></listener>"),
      "front /p.jsp");
}

TEST_F(Pages, FollowTheirPropertyGroups) {
  server().deploy(
      "groups",
      War()
          .file("raw/p.txt", std::string("${1} ") + kPaths)
          .file("raw/index.jsp", "welcome")
          .file("framed.html", "${1}")
          .file("scripted.html", "<%= 1 %>")
          .file("WEB-INF/top.jspf", "top ")
          .file("WEB-INF/end.jspf", " end")
          .file("config.jsp",
                "<% for (var group : application.getJspConfigDescriptor().getJspPropertyGroups())"
                " out.print(group.getUrlPatterns() + group.getElIgnored()); %>")
          .web_xml(R"(<jsp-config>
    <jsp-property-group><url-pattern>/raw/*</url-pattern><el-ignored>true</el-ignored>
    </jsp-property-group>
    <jsp-property-group><url-pattern>*.html</url-pattern>
      <scripting-invalid>true</scripting-invalid>
      <include-prelude>/WEB-INF/top.jspf</include-prelude>
      <include-coda>/WEB-INF/end.jspf</include-coda>
      <default-content-type>text/x-cat</default-content-type>
    </jsp-property-group></jsp-config>)"));
  EXPECT_EQ(text("/groups/raw/p.txt"), "${1} /raw/p.txt null");
  EXPECT_EQ(text("/groups/raw/"), "welcome");
  EXPECT_EQ(text("/groups/framed.html"), "top 1 end");
  EXPECT_THAT(server().get("/groups/framed.html").header("Content-Type").value(),
              testing::StartsWith("text/x-cat"));
  EXPECT_EQ(text("/groups/scripted.html"), "500");
  EXPECT_EQ(text("/groups/config.jsp"), "[/raw/*]true[*.html]null");
}

TEST_F(Pages, AreDestroyedWhenIdleIfTheAppAsks) {
  server().deploy("idle", War()
                              .file("p.jsp", R"(<%! public void jspDestroy() { log("gone"); } %>p)")
                              .web_xml(R"(<servlet><servlet-name>jsp</servlet-name><init-param>
    <param-name>jspIdleTimeout</param-name><param-value>1</param-value></init-param></servlet>)"));
  EXPECT_EQ(text("/idle/p.jsp"), "p");
  EXPECT_TRUE(server().logs("idle: jsp: gone"));
  EXPECT_EQ(text("/idle/p.jsp"), "p");
  EXPECT_EQ(retire("idle"), "unloaded");
}

TEST_F(Pages, RunPrecompiledWithoutTheCompiler) {
  const TempDir scratch;
  server().deploy("source", War().file("p.jsp", "${6 * 7}").web_xml(R"(
    <servlet><servlet-name>jsp</servlet-name><init-param><param-name>scratchdir</param-name>
      <param-value>)" + scratch.path().string() + "</param-value></init-param></servlet>"));
  ASSERT_EQ(text("/source/p.jsp"), "42");

  Server fresh;
  const auto classes = scratch / "classes.log";
  fresh.configure("core: {options: ['-Xlog:class+load:file=" + classes.string() + "']}").start();
  const std::string page = "org/apache/jsp/p_jsp.class";
  fresh.deploy(
      "compiled",
      with_jstl(War()).file("WEB-INF/classes/" + page, read_file(scratch / page)).web_xml(R"(
    <servlet><servlet-name>p</servlet-name>
      <servlet-class>org.apache.jsp.p_jsp</servlet-class></servlet>
    <servlet-mapping><servlet-name>p</servlet-name>
      <url-pattern>/p.jsp</url-pattern></servlet-mapping>)"));
  EXPECT_THAT(read_file(classes),
              AllOf(HasSubstr("cattery.servlet.Router"), Not(HasSubstr("org.apache.el.")),
                    Not(HasSubstr("org.apache.tomcat.util."))));
  EXPECT_EQ(fresh.get("/compiled/p.jsp").body, "42");
  EXPECT_THAT(read_file(classes), Not(HasSubstr("org.eclipse.jdt.")));
  EXPECT_THAT(fresh.log(), Not(HasSubstr("schema")));
}

}  // namespace
}  // namespace cattery::test
