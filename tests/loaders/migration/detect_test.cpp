#include "loaders/migration/detect.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/loaders/migration/parts.h"
#include "tests/support/files.h"

namespace cattery::migration {
namespace {

using test::Jar;
using test::War;

std::string evidence(const War& war) {
  const test::TempDir root;
  war.write_folder(root.path());
  return find_javax(root.path(), *classpath::ClassPathIndex::of_app(root.path(), 17))
      .value_or("none");
}

std::string declared(const std::string& kind, const std::string& name) {
  return fmt::format("<{0}><{0}-class>\n  <![CDATA[{1}]]>\n</{0}-class></{0}>", kind, name);
}

Jar old_library() {
  return initializer_jar("javax", part("Starter")).classes(part("Stamp")).classes(kTill);
}

TEST(Detection, FindsAComponentOfWebXmlThroughItsSupertypes) {
  War war;
  war.lib("a.jar", Jar().classes("fixtures.migration.Parts"));
  war.web_xml(declared("servlet", part("Modern")) + declared("filter", part("Heir")));
  EXPECT_EQ(evidence(war), part("Heir") + " uses it");
}

TEST(Detection, FindsTheAppsOwnClasses) {
  EXPECT_EQ(evidence(War().classes(kTill)), "fixtures.migration.Till uses it");
  EXPECT_EQ(evidence(War().classes(part("Echo"))), part("Echo") + " uses it");
  EXPECT_EQ(evidence(War().classes(part("Heir")).lib("a.jar", Jar().classes(part("Stamp")))),
            part("Heir") + " uses it");
}

TEST(Detection, FindsAnAppThatLivesInItsJars) {
  EXPECT_EQ(evidence(War().lib("a.jar", initializer_jar("javax", "# Ours\r\ncom.shop.Start"))),
            "WEB-INF/lib/a.jar has an initializer that uses it");
  EXPECT_EQ(evidence(War().lib("a.jar", Jar().classes(kTill))), "fixtures.migration.Till uses it");
  const std::string fragment =
      "<web-fragment>" + declared("filter", part("Stamp")) + "</web-fragment>";
  EXPECT_EQ(evidence(War().lib(
                "a.jar", Jar().classes(part("Stamp")).file("META-INF/web-fragment.xml", fragment))),
            part("Stamp") + " uses it");
}

TEST(Detection, FindsAnAppOfPagesAlone) {
  EXPECT_EQ(evidence(War().file("a/b.jsp", R"(<%@ page import="javax.servlet.http.*" %>)")),
            "a/b.jsp uses it");
  EXPECT_THAT(evidence(War().file("a.jsp", "${1}").published_lib("jstl-1.2")),
              testing::StartsWith("org.apache.taglibs.standard."));
}

TEST(Detection, PassesOverTheJavaxSupportInAJakartaAppsLibraries) {
  const Jar modern = Jar().classes(part("Modern"));
  for (War war : {
           War().classes(part("Modern")),
           War().classes(part("Modern")).classes(part("Stamp")),
           War().lib("z.jar", modern).web_xml(declared("servlet", part("Modern"))),
           War().lib("z.jar", initializer_jar("jakarta", "com.shop.Start")),
       }) {
    war.lib("old.jar", old_library()).published_lib("javax.servlet-api").published_lib("jstl-1.2");
    EXPECT_EQ(evidence(war), "none");
  }
  EXPECT_EQ(evidence(War().lib("a.jar", Jar().classes(kTill)).lib("z.jar", modern)), "none");
}

TEST(Detection, TakesNoHintFromALoggingLibrary) {
  const std::string logback = "ch.qos.logback.classic.servlet.LogbackServletContainerInitializer";
  EXPECT_EQ(evidence(War().lib("logback.jar", initializer_jar("javax", logback))), "none");
  EXPECT_EQ(evidence(War()
                         .lib("logback.jar", initializer_jar("jakarta", logback))
                         .lib("z.jar", old_library())),
            "WEB-INF/lib/z.jar has an initializer that uses it");
}

TEST(Detection, FindsNothingInWhatRunsOnEither) {
  EXPECT_EQ(evidence(War().file("index.html", "javax.servlet.Filter")), "none");
  EXPECT_EQ(evidence(War().classes(part("Both")).classes(part("Neither"))), "none");
  EXPECT_EQ(evidence(War().published_lib("javax.servlet-api")), "none");
  const std::string comment = "<!--" + declared("filter", part("Stamp")) + "-->";
  EXPECT_EQ(evidence(War().lib("a.jar", Jar().classes(part("Stamp"))).web_xml(comment)), "none");
}

TEST(Detection, LeavesDamageToThoseWhoReportIt) {
  War war;
  war.file("WEB-INF/web.xml", "<web-app><servlet>").file("WEB-INF/classes/A.class", "\xca\xfe");
  EXPECT_EQ(evidence(war), "none");
  EXPECT_EQ(evidence(war.classes(kTill)), "fixtures.migration.Till uses it");
}

}  // namespace
}  // namespace cattery::migration
