#include <fmt/core.h>

#include "tests/server/descriptor/assembly.h"

namespace cattery::descriptor {
namespace {

using Declarations = AssemblyTest;

std::string constraint(const std::string& collection, const std::string& more = "") {
  return tag("security-constraint", tag("web-resource-collection", collection) + more);
}

std::string env_entry(std::string_view name, const std::string& more) {
  return tag("env-entry", tag("env-entry-name", name) + more);
}

std::string injected_into(std::string_view owner) {
  return tag("injection-target",
             tag("injection-target-class", owner) + tag("injection-target-name", "field"));
}

std::string callback(std::string_view kind, std::string_view owner, std::string_view method) {
  return tag(kind,
             tag("lifecycle-callback-class", owner) + tag("lifecycle-callback-method", method));
}

std::string taglib(std::string_view uri, std::string_view location) {
  return tag("taglib", tag("taglib-uri", uri) + tag("taglib-location", location));
}

TEST_F(Declarations, ConstraintsAddUpAndSayWhomTheyAdmit) {
  war.web_xml(constraint(tag("url-pattern", "/open")) +
              constraint(tag("url-pattern", "/my%20files/*"), "<auth-constraint/>"));
  war.lib("a.jar", fragment(constraint(
                       tag("url-pattern", "/100%"),
                       tag("auth-constraint", tag("role-name", "clerk") + tag("role-name", "*")))));
  WebApp app = assembled();
  ASSERT_EQ(app.security_constraints.size(), 3);
  EXPECT_EQ(app.security_constraints[0].roles, std::nullopt);
  EXPECT_EQ(app.security_constraints[1].roles, Strings());
  EXPECT_THAT(app.security_constraints[1].collections[0].url_patterns, ElementsAre("/my files/*"));
  EXPECT_THAT(app.security_constraints[2].collections[0].url_patterns, ElementsAre("/100%"));
  EXPECT_THAT(app.roles, ElementsAre("clerk"));
}

TEST_F(Declarations, AMistakeNamesItsLine) {
  const std::string all = tag("url-pattern", "/*");
  const std::pair<std::string, const char*> mistakes[] = {
      {constraint(all, "<auth-constriant/>"), "<auth-constriant> has no meaning here"},
      {constraint(all + "<auth-constraint/>"), "may guard less than it should"},
      {tag("security-contraint", tag("web-resource-collection", all)), "would guard nothing"},
      {tag("login-config", constraint(all)), "<security-constraint> has no meaning here"},
      {constraint(all) + "<auth-constraint/>", "<auth-constraint> has no meaning here"},
      {constraint(tag("url-pattern", "admin/*")), "is not a URL pattern"},
      {constraint(all + tag("http-method", "GET,POST")), "the name of one method"},
      {constraint(all + tag("http-method", "GET") + tag("http-method-omission", "PUT")), "both"},
      {constraint(all, tag("user-data-constraint", tag("transport-guarantee", "SSL"))),
       "Use one of CONFIDENTIAL"},
      {tag("login-config", tag("auth-method", "SPNEGO")), "Use one of BASIC"},
      {tag("login-config", tag("form-login-config", tag("form-login-page", "in.html"))), "slash"},
      {declare("servlet", "a", "A", tag("jsp-file", "/a.jsp")), "both <servlet-class> and"},
      {taglib("c", "/a.tld") + taglib("c", "/b.tld"), "the second one for \"c\""},
      {env_entry("a", "") + env_entry("a", ""), "the second entry named \"a\""},
      {callback("pre-destroy", "A", "a") + callback("pre-destroy", "A", "b"), "the second one"},
  };
  for (const auto& [elements, message] : mistakes) {
    war.file("WEB-INF/web.xml", tag("web-app", "\n" + elements));
    EXPECT_THAT(error(), AllOf(testing::StartsWith("WEB-INF/web.xml:2: "), HasSubstr(message)));
  }
}

TEST_F(Declarations, APatternThatMatchesLessThanItSeemsToGivesAWarning) {
  const auto warnings_for = [&](const std::string& pattern) {
    war.web_xml(constraint(tag("url-pattern", pattern)) + declare("filter", "f", "F") +
                map_to("filter", "f", pattern) + declare("servlet", "s", "S") +
                map_to("servlet", "s", pattern));
    return assembled().warnings;
  };
  for (const std::string pattern : {"/admin/**", "/admin*", "/*/edit/*", "*.*", "*.tar.gz"}) {
    const auto warning = HasSubstr('"' + pattern + "\" does not match what it seems to");
    EXPECT_THAT(warnings_for(pattern), ElementsAre(warning, warning, warning));
  }
  for (const char* pattern : {"", "/", "/*", "/a.b/*", "/a.tar.gz", "*.gz"}) {
    EXPECT_THAT(warnings_for(pattern), IsEmpty()) << pattern;
  }
}

TEST_F(Declarations, FragmentsMustAgreeUnlessWebXmlDecides) {
  auto data_source = [](const char* url) {
    return tag("data-source", tag("name", "java:app/db") + tag("url", url));
  };
  const std::pair<std::string, std::string> rivals[] = {
      {tag("login-config", tag("auth-method", "BASIC")),
       tag("login-config", tag("auth-method", "FORM"))},
      {tag("jsp-config", taglib("c", "/a.tld")), tag("jsp-config", taglib("c", "/b.tld"))},
      {env_entry("e", tag("env-entry-value", "1")), env_entry("e", tag("env-entry-value", "2"))},
      {data_source("a"), data_source("b")},
      {callback("post-construct", "A", "a"), callback("post-construct", "A", "b")},
      {declare("servlet", "s", "S"), declare("servlet", "s", "", tag("jsp-file", "/s.jsp"))},
  };
  for (const auto& [one, other] : rivals) {
    war = test::War().lib("a.jar", fragment(one)).lib("b.jar", fragment(other));
    EXPECT_THAT(error(), HasSubstr("disagree on")) << one;
    war.web_xml(other);
    EXPECT_EQ(error(), "accepted") << one;
  }
  EXPECT_EQ(assembled().servlets.at(0).class_name, std::nullopt);
}

TEST_F(Declarations, InjectionTargetsAddUpButCallbacksOfWebXmlStandAlone) {
  war.web_xml(env_entry("e", tag("env-entry-value", "web") + injected_into("A")) +
              callback("post-construct", "A", "a"));
  war.lib("a.jar",
          fragment(env_entry("e", tag("env-entry-value", "jar") + injected_into("B")) +
                   callback("post-construct", "B", "b") + callback("pre-destroy", "B", "b")));
  WebApp app = assembled();
  EXPECT_EQ(app.references.at(0).value, "web");
  EXPECT_THAT(app.references.at(0).injection_targets,
              ElementsAre(InjectionTarget{"A", "field"}, InjectionTarget{"B", "field"}));
  EXPECT_EQ(app.post_constructs, (Params{{"A", "a"}}));
  EXPECT_EQ(app.pre_destroys, (Params{{"B", "b"}}));
}

TEST_F(Declarations, ThoseForAFullServerGiveAWarningEach) {
  war.web_xml(tag("ejb-ref", tag("ejb-ref-name", "ejb/Cart") + tag("ejb-ref-type", "Session") +
                                 tag("remote", "com.shop.Cart") + tag("ejb-link", "Cart")) +
              tag("mail-session", tag("name", "mail")));
  WebApp app = assembled();
  EXPECT_EQ(app.references.at(0).type, "com.shop.Cart");
  EXPECT_EQ(app.references.at(0).link, "Cart");
  EXPECT_THAT(app.warnings, ElementsAre(HasSubstr("<ejb-ref> needs a full Jakarta EE server"),
                                        HasSubstr("<mail-session> needs a full")));
}

TEST_F(Declarations, OldVersionsKeepTheirForms) {
  auto old = [&](std::string_view version, const std::string& elements) {
    war.file("WEB-INF/web.xml",
             fmt::format("<!DOCTYPE web-app PUBLIC '-//Sun Microsystems, Inc.//DTD Web Application "
                         "{}//EN' 'web-app.dtd'>{}",
                         version, tag("web-app", elements)));
  };
  old("2.3", taglib("/tags", "/WEB-INF/tags.tld"));
  EXPECT_EQ(assembled().jsp_config.value().taglibs.at(0).location, "/WEB-INF/tags.tld");

  const std::string loose = declare("servlet", "a", "A") + map_to("servlet", "a", "Hello") +
                            map_to("servlet", "a", "*.do");
  old("2.2", loose);
  EXPECT_THAT(assembled().servlets.at(0).url_patterns, ElementsAre("/Hello", "*.do"));
  old("2.3", loose);
  EXPECT_THAT(error(), HasSubstr("is not a URL pattern"));
}

TEST_F(Declarations, TagLibrariesAreFoundWhereJspLooks) {
  for (const char* path : {"WEB-INF/a.tld", "WEB-INF/._a.tld", "WEB-INF/tags/implicit.tld",
                           "WEB-INF/tags/no.tld", "WEB-INF/classes/META-INF/b.tld",
                           "WEB-INF/classes/no.tld", "WEB-INF/lib/no.tld", "no.tld"}) {
    war.file(path, "");
  }
  war.file("WEB-INF/named.xml", listener("L"));
  war.web_xml(tag("jsp-config", taglib("n", "named.xml")) + "<absolute-ordering/>");
  war.lib("a.jar", test::Jar().file("META-INF/x/c.tld", listener("L")).file("no.tld", ""));
  shared.file("META-INF/d.tld", "");
  Strings found;
  for (const Tld& tld : assembled().tlds) {
    found.push_back(std::filesystem::path(tld.jar.value_or("")).filename().string() + ":" +
                    tld.path + (tld.has_listener ? " listens" : ""));
  }
  EXPECT_THAT(found, ElementsAre(":/WEB-INF/a.tld", ":/WEB-INF/classes/META-INF/b.tld",
                                 ":/WEB-INF/named.xml listens", ":/WEB-INF/tags/implicit.tld",
                                 "a.jar:META-INF/x/c.tld listens", "shared.jar:META-INF/d.tld"));
}

TEST_F(Declarations, EndpointsAreFoundEvenIfTheMetadataIsComplete) {
  war.web_xml("", "metadata-complete='true'");
  war.classes(annotated("Chat")).classes(annotated("Feed")).classes(annotated("Plain"));
  EXPECT_THAT(assembled().websocket_classes, ElementsAre(annotated("Chat"), annotated("Feed")));
}

TEST_F(Declarations, TheServersDescriptorsLieUnderTheApps) {
  auto welcome = [](const char* file) {
    return tag("welcome-file-list", tag("welcome-file", file));
  };
  default_web_xmls = {
      {"conf/web.xml",
       tag("web-app", declare("servlet", "jsp", "org.apache.jasper.servlet.JspServlet",
                              param("init-param", "fork", "false") + tag("load-on-startup", "3")) +
                          map_to("servlet", "jsp", "*.jsp") + map_to("servlet", "jsp", "*.page") +
                          declare("servlet", "status", "Status") +
                          map_to("servlet", "status", "/status") +
                          map_to("servlet", "status", "/taken") + declare("filter", "all", "All") +
                          map_to("filter", "all", "/*") + param("context-param", "a", "server") +
                          param("context-param", "b", "server") +
                          param("context-param", "c", "server") + welcome("server.html"))},
      {"web.xml.default", tag("web-app", param("context-param", "b", "host"))}};
  EXPECT_THAT(assembled().welcome_files, ElementsAre("server.html"));

  war.web_xml(declare("servlet", "own", "Own") + map_to("servlet", "own", "/taken") +
                  declare("filter", "own", "Own") + map_to("filter", "own", "/*") +
                  welcome("app.html"),
              "metadata-complete='true'");
  war.file("WEB-INF/tomcat-web.xml", tag("web-app", param("context-param", "a", "app")));
  WebApp app = assembled();
  EXPECT_EQ(app.context_params, (Params{{"a", "app"}, {"b", "host"}, {"c", "server"}}));
  EXPECT_THAT(app.welcome_files, ElementsAre("app.html"));
  EXPECT_EQ(app.filter_mappings.at(1).filter_name, "all");
  EXPECT_THAT(app.warnings, IsEmpty());
  EXPECT_FALSE(app.servlets.at(0).overridable);

  const Servlet& jsp = app.servlets.at(1);
  EXPECT_EQ(jsp.class_name, std::nullopt);
  EXPECT_EQ(jsp.load_on_startup, std::nullopt);
  EXPECT_EQ(jsp.init_params.at("fork"), "false");
  EXPECT_THAT(jsp.url_patterns, ElementsAre("*.page"));
  EXPECT_THAT(app.servlets.at(2).url_patterns, ElementsAre("/status"));
  EXPECT_TRUE(app.servlets.at(2).overridable);
}

}  // namespace
}  // namespace cattery::descriptor
