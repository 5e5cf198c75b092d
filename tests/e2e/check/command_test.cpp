#include <csignal>
#include <set>

#include "tests/e2e/check/scene.h"

namespace cattery::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

std::set<std::string> listing(const fs::path& folder) {
  std::set<std::string> names;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) names.insert(entry.path());
  return names;
}

TEST(Command, PrintsEachFindingWithItsFixThenASummary) {
  const TempDir folder;
  war_with_an_error().write_folder(folder / "shop");
  const CommandResult result = run_cattery({"check", folder / "shop/"});
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_THAT(result.out,
              AllOf(StartsWith("error: NoSuchMethodError: "), HasSubstr("old.jar"),
                    HasSubstr("\n\nshop: 1 error and no warnings in 3 classes, on JDK")));
  EXPECT_EQ(result.err, "");
}

TEST(Command, GivesEachPartOfAFindingInJson) {
  const boost::json::value json = check(war_with_an_error()).json;
  EXPECT_EQ(json.at("name"), "shop");
  EXPECT_EQ(json.at("errors"), 1);
  EXPECT_EQ(json.at("warnings"), 0);
  const boost::json::value& finding = json.at("findings").at(0);
  EXPECT_EQ(finding.at("callers").at(0).as_string(), case_class("NoMethod"));
  EXPECT_EQ(finding.at("caller_source"), "WEB-INF/classes");
  EXPECT_EQ(finding.at("target_source"), "WEB-INF/lib/old.jar");
  EXPECT_EQ(finding.at("count"), 1);
  EXPECT_TRUE(finding.at("fix").is_string());
}

TEST(Command, NamesTheJarThatLacksAMemberAndTheOneThatHasIt) {
  War war = war_with_an_error();
  EXPECT_THAT(check(war).text_of("NoSuchMethodError"),
              HasSubstr("call(int), which old.jar lacks. Use the version of old.jar"));

  const std::string methods = "fixtures/check/Built$Methods";
  const std::string cat = "fixtures/check/Built$Cat";
  war.lib("recent.jar",
          built({"Methods"})
              .file(cat + ".class", with_constant(class_bytes("fixtures.check.Built$Cat"),
                                                  "fixtures/check/Built$Animal", methods)));
  EXPECT_THAT(check(war).text_of("NoSuchMethodError"),
              HasSubstr("which old.jar lacks. recent.jar has it but sorts later."));

  replace_case(war, "NoMethod", with_constant(class_bytes(case_class("NoMethod")), methods, cat));
  EXPECT_THAT(check(war).text_of("NoSuchMethodError"),
              HasSubstr("which its superclass fixtures.check.Built$Methods lacks in old.jar. "
                        "recent.jar has it but sorts later."));
}

TEST(Command, TellsWrongUsageFromAFailure) {
  const TempDir folder;
  write_file(folder / "half.war", War().file("index.html", "hello").bytes().substr(0, 40));
  EXPECT_EQ(run_cattery({"check"}).exit_code, 2);
  EXPECT_EQ(run_cattery({"check", folder / "half.war", "--name", "a/b"}).exit_code, 2);
  const std::vector<std::pair<std::vector<std::string>, std::string>> failures{
      {{"check", folder / "none.war"}, "none.war does not exist"},
      {{"check", folder / "half.war"}, "half.war"},
      {{"check", folder / "half.war", "--home", folder / "none"}, "none is no folder"}};
  for (const auto& [arguments, cause] : failures) {
    const CommandResult result = run_cattery(arguments);
    EXPECT_EQ(result.exit_code, 1);
    EXPECT_THAT(result.err, HasSubstr(cause));
  }
  const Checked refused = check(War().web_xml("<servlet>"));
  EXPECT_EQ(refused.exit_code, 1);
  EXPECT_THAT(refused.json.at("error").as_string().c_str(), HasSubstr("WEB-INF/web.xml"));
}

TEST(Command, WhatFailsInALibraryIsAnErrorOnlyIfADescriptorNamesTheClass) {
  War war;
  war.lib("old.jar", found({"Methods"}));
  war.lib("plugin.jar",
          Jar()
              .classes("fixtures.check.Plugin")
              .file("fixtures/check/Cases$Literal.class",
                    with_constant(class_bytes(case_class("Literal")), "fixtures/check/Built$Gone",
                                  "org/example/Optional")));
  const Checked unnamed = check(war);
  EXPECT_THAT(unnamed.kinds(), ElementsAre("warning NoSuchMethodError"));
  EXPECT_EQ(unnamed.json.at("absent_optional"), 1);
  EXPECT_EQ(unnamed.exit_code, 0);

  war.web_xml("<listener><listener-class>${plugin}</listener-class></listener>");
  EXPECT_THAT(check_with(war, "core: {options: [-Dplugin=fixtures.check.Plugin]}").kinds(),
              ElementsAre("error NoSuchMethodError"));
}

TEST(Command, ReportsWhatIsAmissWithTheClassPath) {
  const auto version = [](const std::string& number) {
    return "groupId=org.example\nartifactId=tools\nversion=" + number;
  };
  const std::string pom = "META-INF/maven/org.example/tools/pom.properties";
  War war;
  war.lib("a.jar", built({"Fields"})).lib("b.jar", found({"Fields"}));
  war.lib("tools-1.0.jar", built({"Methods"}).file(pom, version("1.0")));
  war.lib("tools-2.0.jar", found({"Methods"}).file(pom, version("2.0")));
  war.lib("token.jar", built({"Token"})).published_lib("jakarta.servlet-api");
  const Checked result = check(war, {"--home", check_server().home()});
  EXPECT_EQ(result.exit_code, 0);
  EXPECT_THAT(result.text_of("DuplicateClasses"), AllOf(HasSubstr("a.jar"), HasSubstr("b.jar")));
  EXPECT_THAT(result.text_of("TwoVersions"), AllOf(HasSubstr("1.0"), HasSubstr("2.0")));
  EXPECT_THAT(result.text_of("SplitLibrary"),
              AllOf(HasSubstr("token.jar"), HasSubstr("service.jar")));
  EXPECT_THAT(result.text_of("BundledApi"), HasSubstr("jakarta.servlet-api"));
}

TEST(Command, TakesThePolicyAndTheLibrariesOfTheNamedApp) {
  const TempDir home;
  built({"Methods"}).write(home / "lib/new.jar");
  built({"Methods"}).write(home / "extra/new.jar");
  write_file(home / "conf/cattery.yaml", R"(
apps:
  shop: {loader: {delegation: parent-first}}
  extended: {loader: {extra: [extra], shared: [gone]}}
)");
  write_file(home / "conf/Catalina/localhost/delegating.xml",
             R"(<Context><Loader delegate="true"/></Context>)");
  const auto check_as = [&](const std::string& name) {
    return check(war_with_an_error(), {"--home", home.path(), "--name", name});
  };
  EXPECT_EQ(check(war_with_an_error(), {"--home", home.path()}).exit_code, 0);
  EXPECT_EQ(check_as("delegating").exit_code, 0);
  EXPECT_THAT(check_as("other").kinds(), Contains("error NoSuchMethodError"));
  const Checked extended = check_as("extended");
  EXPECT_EQ(extended.exit_code, 0);
  EXPECT_THAT(extended.text_of("Deployment"), HasSubstr("gone, which does not exist"));
}

TEST(Command, ConvertsACopyOfAJavaxApp) {
  std::string servlet = class_bytes("fixtures.check.Loud");
  servlet = with_constant(servlet, "jakarta/servlet/ServletContextListener",
                          "javax/servlet/ServletContextListener");
  servlet = with_constant(servlet, "Ljakarta/servlet/annotation/WebListener;",
                          "Ljavax/servlet/annotation/WebListener;");
  const TempDir folder;
  const std::string path = "WEB-INF/classes/fixtures/check/Loud.class";
  const War war = War().file(path, servlet);
  war.write_folder(folder / "shop");
  const CommandResult result = run_cattery({"check", folder / "shop"});
  EXPECT_EQ(result.exit_code, 0) << result.out;
  EXPECT_THAT(result.out, HasSubstr("converted from javax.servlet"));
  EXPECT_EQ(read_file(folder / "shop" / path), servlet);
  EXPECT_EQ(check_with(war, "deploy: {convert_javax: never}").exit_code, 1);
}

// Each of these options would stop the JVM from starting, or make it wait or speak.
TEST(Command, RunsNothingAndLeavesNothing) {
  const TempDir home;
  const TempDir temp;
  Jar()
      .classes("fixtures.check.Loud")
      .file("META-INF/services/java.sql.Driver", "fixtures.check.Loud")
      .write(home / "lib/driver.jar");
  built({"Gone"})
      .file("META-INF/MANIFEST.MF", "Premain-Class: no.such.Agent\n")
      .write(home / "agent.jar");
  write_file(home / "conf/cattery.yaml", R"(
core:
  agents: [agent.jar]
  options:
  - -agentlib:jdwp=transport=dt_socket,server=y,suspend=y,address=127.0.0.1:0
  - -Dcom.sun.management.config.file=none.properties
  - -Xms9000t
loader: {hidden: [fixtures]}
)");
  war_of_cases({"NoClass"}).classes("fixtures.check.Loud").write(home / "shop.war");
  const std::set<std::string> before = listing(home.path());

  const CommandResult result =
      run_cattery({"check", home / "shop.war", "--verify", "--home", home.path()},
                  {"TMPDIR=" + temp.path().string(), "JAVA_TOOL_OPTIONS=-javaagent:none.jar"});
  EXPECT_THAT(result.out, StartsWith("shop: no errors and no warnings in 3 classes, verified"));
  EXPECT_EQ(result.err, "");
  EXPECT_EQ(listing(home.path()), before);
  EXPECT_THAT(listing(temp.path()), IsEmpty());
}

TEST(Command, LeavesNothingWhenItIsKilled) {
  const TempDir temp;
  const TempDir output;
  War().published_lib("h2-").published_lib("ecj-").write(output / "shop.war");
  const pid_t pid = spawn({cattery_binary(), "check", output / "shop.war", "--verify"},
                          {"TMPDIR=" + temp.path().string()}, output / "out", output / "err");
  const auto is_unpacking = [&] {
    const fs::directory_iterator scratch(temp.path());
    return scratch != fs::directory_iterator() && exists(scratch->path() / "root");
  };
  ASSERT_TRUE(eventually(is_unpacking));
  ::kill(pid, SIGKILL);
  EXPECT_EQ(exit_code_of(pid), 128 + SIGKILL);
  EXPECT_TRUE(eventually([&] { return fs::is_empty(temp.path()); }));
}

}  // namespace
}  // namespace cattery::test
