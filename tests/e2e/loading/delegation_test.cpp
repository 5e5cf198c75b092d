#include "tests/e2e/loading/probe.h"

namespace cattery::test {
namespace {

using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

const std::string kNotFound = "java.lang.ClassNotFoundException";

// `winner` is the step for a class that both the app and lib/ hold.
void expect_five_steps(const std::string& name, const std::string& winner) {
  const std::string injected = "fixtures.loading.Injected";
  const std::string in_jdk = "javax.xml.parsers.DocumentBuilder";
  const App app(name, probe_war()
                          .lib("own.jar", blanks({"own.Thing", "both.Thing", injected, in_jdk}))
                          .file("WEB-INF/classes/injected.bin", blank_class(injected)));

  EXPECT_EQ(app.ask("Classes.step", "own.Thing"), "self");
  // findLoadedClass has it by now too, but comes second.
  EXPECT_EQ(app.ask("Classes.step", "own.Thing"), "cache");

  EXPECT_EQ(app.ask("Classes.inject", "injected.bin"), injected);
  EXPECT_EQ(app.ask("Classes.step", injected), "loaded");
  // The JVM has noted this one for the loader, so the system is not asked again.
  EXPECT_EQ(app.ask("Classes.step", "java.lang.Object"), "loaded");

  EXPECT_EQ(app.ask("Classes.step", in_jdk), "system");
  EXPECT_EQ(app.ask("Classes.step", "both.Thing"), winner);
  EXPECT_EQ(app.ask("Classes.step", "lib.Thing"), "parent");
  EXPECT_EQ(app.ask("Classes.load", "no.Thing"), kNotFound + ": no.Thing");
}

TEST(Delegation, EachStepAnswersInItsTurnUnderChildFirst) {
  expect_five_steps("child-first", "self");
}

TEST(Delegation, EachStepAnswersInItsTurnUnderParentFirst) {
  expect_five_steps("parent-first", "parent");
}

TEST(Delegation, OneNameInTwoAppsIsTwoClassesAndASharedClassIsOne) {
  const War war = probe_war().lib("own.jar", blanks({"own.Thing"}));
  const App a("twin-a", war);
  const App b("twin-b", war);
  EXPECT_NE(std::stoi(a.ask("Classes.identity", "own.Thing")),
            std::stoi(b.ask("Classes.identity", "own.Thing")));
  EXPECT_EQ(std::stoi(a.ask("Classes.identity", "lib.Thing")),
            std::stoi(b.ask("Classes.identity", "lib.Thing")));
}

TEST(Delegation, PackageListsOverrideTheOrder) {
  const War war = probe_war().lib(
      "own.jar", blanks({"both.Thing", "one.Thing", "one.deep.Thing", "two.Thing"}));
  const App child("mixed-child", war);
  EXPECT_EQ(child.ask("Classes.step", "both.Thing"), "self");
  EXPECT_EQ(child.ask("Classes.step", "one.Thing"), "parent");
  EXPECT_EQ(child.ask("Classes.step", "one.deep.Thing"), "self");
  EXPECT_EQ(child.ask("Classes.step", "two.Thing"), "self");
  EXPECT_THAT(child.ask("Classes.load", "two.Shared"), StartsWith(kNotFound));
  EXPECT_EQ(child.ask("Resources.url", "two/secret.txt"), "null");

  const App parent("mixed-parent", war);
  EXPECT_EQ(parent.ask("Classes.step", "both.Thing"), "parent");
  EXPECT_EQ(parent.ask("Classes.step", "one.deep.Thing"), "self");
  EXPECT_EQ(parent.ask("Classes.step", "two.Shared"), "parent");
  EXPECT_EQ(parent.ask("Resources.text", "two/secret.txt"), "lib");
}

TEST(Delegation, AppsWithTheSameSharedListShareOneLoader) {
  const App a("extra-a", probe_war());
  const App b("extra-b", probe_war());
  EXPECT_THAT(a.ask("Classes.origin", "extra.Thing"), EndsWith("/extra/extra.jar"));
  EXPECT_THAT(a.ask("Classes.load", "lib.Thing"), StartsWith(kNotFound));
  EXPECT_EQ(a.ask("Libraries.execute", "CREATE TABLE T(N INT)"), "shared");
  EXPECT_EQ(b.ask("Libraries.execute", "DROP TABLE T"), "shared");

  const App alone("nothing-shared", probe_war());
  EXPECT_THAT(alone.ask("Classes.load", "lib.Thing"), StartsWith(kNotFound));
  EXPECT_THAT(alone.ask("Classes.load", "extra.Thing"), StartsWith(kNotFound));
}

TEST(Delegation, TheServersOwnClassesAreInvisible) {
  const App app("blind", probe_war());
  EXPECT_THAT(app.ask("Classes.load", "cattery.loader.WebappClassLoader"), StartsWith(kNotFound));
  EXPECT_EQ(app.ask("Resources.url", "cattery/loader/WebappClassLoader.class"), "null");
  EXPECT_THAT(app.ask("Classes.load", "cattery.servlet.Request"), StartsWith(kNotFound));
  EXPECT_EQ(app.ask("Resources.all", "META-INF/MANIFEST.MF"), "[]");
}

TEST(Delegation, JarsGoByNameAndDuplicatesAreReported) {
  const Jar jar = blanks({"dup.Thing"});
  const App app("duplicates",
                probe_war()
                    .lib("b.jar", Jar().file("dup/Thing.class", blank_class("dup.Other")))
                    .lib("a.jar", jar));
  EXPECT_THAT(app.ask("Classes.origin", "dup.Thing"), EndsWith("/WEB-INF/lib/a.jar"));
  EXPECT_TRUE(shared_server().logs("WEB-INF/lib/a.jar and WEB-INF/lib/b.jar both hold dup.Thing"));
}

TEST(Delegation, TheServersServletApiWinsWithOneWarning) {
  const std::string jstl = "jakarta.servlet.jsp.jstl.core.Config";
  const App app("bundles-api", probe_war()
                                   .file("WEB-INF/lib/renamed.jar",
                                         read_file(published_jar("jakarta.servlet-api")))
                                   .lib("uber.jar", blanks({"jakarta.servlet.Filter", jstl})));
  EXPECT_EQ(app.ask("Classes.loader", "jakarta.servlet.Filter"), "common");
  EXPECT_THAT(app.ask("Classes.origin", jstl), EndsWith("/uber.jar"));
  ASSERT_TRUE(shared_server().logs("Servlet API in WEB-INF/lib/renamed.jar, WEB-INF/lib/uber.jar"));
  const std::string log = shared_server().log();
  EXPECT_EQ(log.find("renamed.jar"), log.rfind("renamed.jar"));
}

TEST(Delegation, TheJdksXmlClassesWinAndOthersLoadFromTheWar) {
  const App app("old-xml", probe_war().lib("xml-apis.jar", blanks({"org.w3c.dom.Node",
                                                                   "org.w3c.dom.ElementTraversal2",
                                                                   "javax.xml.bind.JAXB"})));
  EXPECT_EQ(app.ask("Classes.origin", "org.w3c.dom.Node"), "java.xml");
  EXPECT_THAT(app.ask("Classes.origin", "org.w3c.dom.ElementTraversal2"),
              EndsWith("/xml-apis.jar"));
  EXPECT_THAT(app.ask("Classes.origin", "javax.xml.bind.JAXB"), EndsWith("/xml-apis.jar"));
  EXPECT_EQ(app.ask("Classes.origin", "com.sun.source.tree.Tree"), "jdk.compiler");
}

TEST(Delegation, ASplitOfSlf4jWithLibIsExplained) {
  Server server;
  std::filesystem::create_directories(server.home() / "lib");
  std::filesystem::copy(published_jar("slf4j-simple"), server.home() / "lib");
  const App app("split", probe_war().published_lib("slf4j-api"), server.start());
  EXPECT_TRUE(
      server.logs("provides org.slf4j.spi.SLF4JServiceProvider, but the app loads that "
                  "type from WEB-INF/lib/slf4j-api"));
}

TEST(Delegation, WhatASharedJarProvidesIsHiddenWithIt) {
  Server server;
  Jar()
      .classes("fixtures.loading.subjects.SharedInitializer")
      .file("META-INF/services/jakarta.servlet.ServletContainerInitializer",
            "fixtures.loading.subjects.SharedInitializer")
      .write(server.home() / "lib/initializer.jar");
  add_witness(server);
  std::filesystem::copy(published_jar("h2-"), server.home() / "lib");
  server.configure("apps:\n  hiding:\n    loader: {hidden: [fixtures.loading.subjects, org.h2]}\n");
  const App hiding("hiding", probe_war(), server.start());
  const App seeing("seeing", probe_war(), server);
  EXPECT_EQ(seeing.ask("Lifetime.notes"), "[initialised /seeing]");
  EXPECT_EQ(seeing.ask("Resources.services", "java.sql.Driver"), "[org.h2.Driver of shared]");
  EXPECT_EQ(seeing.ask("Libraries.connect", "jdbc:h2:mem:"), "shared");
  EXPECT_EQ(hiding.ask("Resources.services", "java.sql.Driver"), "[]");
  EXPECT_THAT(hiding.ask("Libraries.connect", "jdbc:h2:mem:"), HasSubstr("No suitable driver"));
}

TEST(Delegation, AnAgentsClassesAreFoundOnTheSystemPath) {
  Server server;
  blanks({"agent.Main", "agent.Helper"})
      .file("META-INF/MANIFEST.MF", "Premain-Class: agent.Main\n")
      .write(server.home() / "agent.jar");
  server.configure("core:\n  agents: [agent.jar]\n").start();
  const App app("watched", probe_war().lib("own.jar", blanks({"own.Thing"})), server);
  EXPECT_EQ(app.ask("Classes.step", "agent.Helper"), "system");
  EXPECT_EQ(app.ask("Classes.step", "own.Thing"), "self");
  EXPECT_THAT(app.ask("Resources.url", "agent/Helper.class"), HasSubstr("agent.jar!"));
  EXPECT_THAT(app.ask("Classes.load", "cattery.loader.LogTree"), StartsWith(kNotFound));
}

}  // namespace
}  // namespace cattery::test
