#include "tests/e2e/loading/probe.h"

namespace cattery::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

const std::string kBase = "fixtures.loading.subjects.Base";
const std::string kDerived = "fixtures.loading.subjects.Derived";

TEST(JvmRules, TheShellIsAParallelUrlClassLoaderAndTheContextLoader) {
  EXPECT_EQ(App("shell", probe_war()).ask("Classes.shell"),
            "[WebappClassLoader, URLClassLoader, true, true]");
}

TEST(JvmRules, OnlyForNameInitialisesAndTheSuperclassGoesFirst) {
  const App app("initialising", probe_war().classes("fixtures.loading.subjects"));
  EXPECT_EQ(app.ask("Classes.load", kDerived), "[]");
  EXPECT_EQ(app.ask("Classes.forName", kDerived), "[Base, Derived]");
}

TEST(JvmRules, AnUnusedClassIsNeverLoaded) {
  const App app("lazy", probe_war().classes("fixtures.loading.subjects"));
  EXPECT_EQ(app.ask("Classes.forName", kBase), "[Base]");
  EXPECT_EQ(app.ask("Classes.step", kBase), "cache");
  EXPECT_EQ(app.ask("Classes.step", kDerived), "self");
}

TEST(JvmRules, ADamagedClassFailsWhenItIsUsed) {
  std::string unsound = blank_class("bad.Unsound");
  // "return 42" now returns its int as a reference.
  unsound.replace(unsound.find("\x10\x2a\xac"), 3, "\x10\x2a\xb0");
  const App app(
      "damaged",
      probe_war().lib("bad.jar", blanks({"java.evil.Thing"})
                                     .file("bad/Unsound.class", unsound)
                                     .file("bad/Cut.class", blank_class("bad.Cut").substr(0, 99))
                                     .file("bad/Empty.class", "")
                                     .file("bad/Moved.class", blank_class("other.Moved"))));
  EXPECT_THAT(app.ask("Classes.load", "bad.Cut"), StartsWith("java.lang.ClassFormatError"));
  EXPECT_THAT(app.ask("Classes.load", "bad.Cut"), StartsWith("java.lang.ClassFormatError"));
  EXPECT_THAT(app.ask("Classes.load", "bad.Empty"), StartsWith("java.lang.ClassFormatError"));
  EXPECT_EQ(app.ask("Classes.load", "bad.Unsound"), "[]");
  EXPECT_THAT(app.ask("Classes.forName", "bad.Unsound"), StartsWith("java.lang.VerifyError"));
  EXPECT_THAT(app.ask("Classes.load", "bad.Moved"),
              AllOf(StartsWith("java.lang.NoClassDefFoundError"), HasSubstr("wrong name")));
  EXPECT_THAT(app.ask("Classes.load", "java.evil.Thing"),
              StartsWith("java.lang.SecurityException"));
}

TEST(JvmRules, OddNamesAreNotFound) {
  const App app("odd-names", probe_war().lib("own.jar", blanks({"own.Thing", "own.Größe"})));
  for (const char* name :
       {"", ".", "own/Thing", "own.thing", "own", "[Lown.Thing;", "java.lang."}) {
    EXPECT_THAT(app.ask("Classes.load", name), StartsWith("java.lang.ClassNotFoundException"))
        << name;
  }
  EXPECT_EQ(app.ask("Classes.forName", "[Lown.Größe;"), "[]");
}

TEST(JvmRules, AnAppsOwnLoaderWorksBeneathOurs) {
  const App app("plug-ins", probe_war().classes(kBase).file("WEB-INF/classes/plugins/" + kDerived,
                                                            class_bytes(kDerived)));
  EXPECT_EQ(app.ask("Classes.plugIn", kDerived), "plug-ins extends " + app.loader());
}

TEST(JvmRules, SixteenRacingThreadsDefineEachClassOnce) {
  Jar jar;
  for (int i = 0; i < 300; ++i) {
    jar.file("race/C" + std::to_string(i) + ".class", blank_class("race.C" + std::to_string(i)));
  }
  EXPECT_EQ(App("race", probe_war().lib("race.jar", jar)).ask("Classes.race", "300"),
            "300 defined, 1 result");
}

TEST(JvmRules, EachAppFindsItsOwnProvidersAndDriversAlsoAfterAReload) {
  const auto war = [](const std::string& provider) {
    return probe_war().published_lib("h2-").lib(
        "tasks.jar", blanks({provider}).file("META-INF/services/java.lang.Runnable", provider));
  };
  const auto expect_own = [](const App& app, const std::string& provider) {
    EXPECT_EQ(app.ask("Resources.services", "java.lang.Runnable"),
              "[" + provider + " of " + app.loader() + "]");
    EXPECT_EQ(app.ask("Libraries.connect", "jdbc:h2:mem:"), app.loader());
  };
  const App a("providers-a", war("a.Task"));
  const App b("providers-b", war("b.Task"));
  expect_own(a, "a.Task");
  expect_own(b, "b.Task");

  const std::string first = a.loader();
  a.reload();
  EXPECT_NE(a.loader(), first);
  expect_own(a, "a.Task");
  a.undeploy();
  expect_own(b, "b.Task");
  EXPECT_THAT(App("no-driver", probe_war()).ask("Libraries.connect", "jdbc:h2:mem:"),
              HasSubstr("No suitable driver"));
}

TEST(JvmRules, ABrokenDriverIsReportedAndTheNextOneWorks) {
  const App app("broken-driver",
                probe_war().published_lib("h2-").file(
                    "WEB-INF/classes/META-INF/services/java.sql.Driver", "absent.Driver"));
  EXPECT_EQ(app.ask("Libraries.connect", "jdbc:h2:mem:"), app.loader());
  EXPECT_TRUE(shared_server().logs("absent.Driver not found"));
}

}  // namespace
}  // namespace cattery::test
