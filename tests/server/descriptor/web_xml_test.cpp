#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include "server/descriptor/json.h"
#include "tests/server/descriptor/assembly.h"
#include "tests/support/files.h"

namespace cattery::descriptor {
namespace {

class WebXml : public AssemblyTest {
 protected:
  WebApp read(const std::string& xml) {
    war.file("WEB-INF/web.xml", xml);
    return assembled();
  }

  std::string error_in(const std::string& xml) {
    war.file("WEB-INF/web.xml", xml);
    return error();
  }
};

TEST_F(WebXml, IsOptional) {
  WebApp app = assembled();
  EXPECT_EQ(app.major_version, 6);
  EXPECT_THAT(app.welcome_files, ElementsAre("index.html", "index.htm", "index.jsp"));
  EXPECT_THAT(app.warnings, IsEmpty());
  EXPECT_EQ(app.ordered_libs, std::nullopt);
}

TEST_F(WebXml, EveryElementReachesTheJavaSide) {
  std::filesystem::path folder = test::source_dir() / "tests/server/descriptor";
  war.file("META-INF/context.xml", test::read_file(folder / "full_context.xml"));
  EXPECT_EQ(to_json(read(test::read_file(folder / "full.xml"))),
            boost::json::parse(test::read_file(folder / "full.json")));
}

TEST_F(WebXml, KnowsEveryWayToStateAVersion) {
  auto version = [&](const std::string& xml) {
    WebApp app = read(xml);
    return app.major_version * 10 + app.minor_version;
  };
  EXPECT_EQ(version("<!DOCTYPE web-app PUBLIC '-//Sun Microsystems, Inc.//DTD Web Application "
                    "2.3//EN' 'web-app_2_3.dtd'><web-app/>"),
            23);
  EXPECT_EQ(version("<web-app xmlns='http://java.sun.com/xml/ns/j2ee' version='2.4'/>"), 24);
  EXPECT_EQ(version("<j:web-app xmlns:j='https://jakarta.ee/xml/ns/jakartaee' version='5.0'/>"),
            50);
  EXPECT_EQ(version("<web-app xsi:schemaLocation='the prefix is not declared'/>"), 61);
  EXPECT_THAT(read("<web-app version='9'/>").warnings, ElementsAre(HasSubstr("unknown version")));
}

TEST_F(WebXml, ReadsTextHoweverItIsWritten) {
  auto named = [](const std::string& text) { return tag("web-app", tag("display-name", text)); };
  for (const std::string& xml : {
           "\xEF\xBB\xBF" + named("\r\n\t café &amp; co \r\n"),
           named("caf&#233; <!-- and --><![CDATA[&]]> co"),
           "<?xml version='1.0' encoding='ISO-8859-1'?>" + named("caf\xE9 &amp; co"),
           "<!DOCTYPE web-app [<!ENTITY c 'café'>]>" + named("&c; &amp; co"),
       }) {
    EXPECT_EQ(read(xml).display_name, "café & co") << xml;
  }
}

TEST_F(WebXml, FillsInPlaceholders) {
  properties = {{"region", "<eu> ${region}"}, {"complete", "true"}};
  war.web_xml(param("context-param", "p", "${region}|${none}|${none:-x}|${}|${open"),
              "metadata-complete='${complete}'");
  WebApp app = assembled();
  EXPECT_EQ(app.context_params.at("p"), "<eu> ${region}|${none}|x|${}|${open");
  EXPECT_TRUE(app.metadata_complete);
}

TEST_F(WebXml, NeitherReadsNorDropsAnExternalEntity) {
  test::TempDir folder;
  test::write_file(folder / "part.xml", "<distributable/>");
  test::write_file(folder / "part.dtd", "<!ENTITY part '<distributable/>'>");
  std::string url = "'file://" + (folder / "part").string();
  for (const std::string& doctype :
       {"[<!ENTITY part SYSTEM " + url + ".xml'>]", "[<!ENTITY % p SYSTEM " + url + ".dtd'> %p;]",
        "SYSTEM " + url + ".dtd'"}) {
    EXPECT_THAT(error_in("<!DOCTYPE web-app " + doctype + "><web-app>&part;</web-app>"),
                AllOf(HasSubstr("WEB-INF/web.xml:1"), HasSubstr("part")));
  }
}

TEST_F(WebXml, LimitsTheGrowthOfEntities) {
  std::string uses;
  for (int i = 0; i < 1000; ++i) uses += "&e;";
  EXPECT_THAT(error_in("<!DOCTYPE web-app [<!ENTITY e '" + std::string(50'000, 'x') + "'>]>" +
                       tag("web-app", tag("display-name", uses))),
              testing::StartsWith("WEB-INF/web.xml:1: "));
}

TEST_F(WebXml, NamesTheLineOfAMistake) {
  EXPECT_THAT(error_in(""), HasSubstr("web.xml:1: not well-formed XML"));
  EXPECT_THAT(error_in("<beans/>"), HasSubstr("where <web-app> belongs"));
  std::string servlet = declare("servlet", "a", "A");
  const std::pair<std::string, const char*> mistakes[] = {
      {"<servlet></filter>", "not well-formed XML (Opening and ending tag mismatch"},
      {tag("display-name", "caf\xE9"), "not well-formed XML"},
      {"<listener/>", "<listener> needs a <listener-class>"},
      {declare("servlet", "a", "A", tag("load-on-startup", "true")), "a whole number"},
      {declare("filter", "a", "A", tag("async-supported", "ture")), "true or false"},
      {declare("servlet", "a", "A", tag("servlet-class", "B")), "may occur only once"},
      {servlet + declare("servlet", "a", "B"), "the second one named \"a\""},
      {map_to("servlet", "b", "/b"), "names the servlet \"b\", but none has that name"},
      {map_to("filter", "b", "/b"), "names the filter \"b\", but none has that name"},
      {servlet + map_to("servlet", "a", "shop"), "\"shop\" is not a URL pattern"},
      {servlet + map_to("servlet", "a", "/shop/*.do"), "is not a URL pattern"},
      {servlet + map_to("servlet", "a", "/x") + map_to("servlet", "default", "/x"),
       "\"/x\" is mapped to the servlet \"default\", but WEB-INF/web.xml:2 maps it to \"a\""},
      {tag("filter-mapping", tag("filter-name", "a")), "needs a <url-pattern> or"},
      {tag("session-config", tag("tracking-mode", "jar")), "Use one of COOKIE, SSL, URL"},
      {tag("error-page", tag("location", "oops.html")), "as in \"/oops.html\""},
  };
  for (const auto& [elements, message] : mistakes) {
    EXPECT_THAT(error_in(tag("web-app", "\n" + elements)),
                AllOf(testing::StartsWith("WEB-INF/web.xml:2: "), HasSubstr(message)));
  }
}

TEST_F(WebXml, WarnsOfWhatItIgnores) {
  std::string params = param("init-param", "p", "first") + param("init-param", "p", "second");
  WebApp app = read(tag("web-app", declare("servlet", "a", "A", params + "\n<load-on-start/>")));
  EXPECT_EQ(app.servlets.at(0).init_params.at("p"), "first");
  EXPECT_THAT(app.warnings, ElementsAre(HasSubstr("web.xml:1: <init-param> sets \"p\" again"),
                                        HasSubstr("web.xml:2: <load-on-start> has no effect")));
}

}  // namespace
}  // namespace cattery::descriptor
