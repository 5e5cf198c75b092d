#include "tests/e2e/loading/probe.h"

namespace cattery::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

War woven_war() {
  return probe_war().lib("woven.jar", blanks({"woven.A", "woven.B", "woven.C", "woven.Refused"}));
}

TEST(Transformers, RunInTheOrderTheyWereAddedUntilRemoved) {
  Server server;
  const App app("weaver", woven_war(), server.start());
  ASSERT_EQ(app.ask("Weaving.add", "42-43"), "added");
  EXPECT_EQ(app.ask("Weaving.answer", "woven.A"), "43");
  EXPECT_THAT(app.ask("Classes.origin", "woven.A"), HasSubstr("woven.jar"));
  app.ask("Weaving.add", "43-44");
  EXPECT_EQ(app.ask("Weaving.answer", "woven.B"), "44");
  app.ask("Weaving.remove");
  EXPECT_EQ(app.ask("Weaving.answer", "woven.C"), "43");
  EXPECT_THAT(app.ask("Weaving.answer", "woven.Refused"),
              AllOf(StartsWith("java.lang.ClassFormatError"),
                    HasSubstr("Renumber refused woven.Refused"), HasSubstr("not this one")));
  EXPECT_TRUE(app.unloads());
}

TEST(Transformers, ACopyOfTheLoaderHasClassesOfItsOwnAsTheyAreStored) {
  const App app("copier", woven_war());
  app.ask("Weaving.add", "42-43");
  EXPECT_EQ(app.ask("Weaving.answerInCopy", "woven.A"), "42");
  EXPECT_EQ(app.ask("Classes.step", "woven.A"), "self");
  EXPECT_EQ(app.ask("Weaving.answer", "woven.A"), "43");
  EXPECT_EQ(app.ask("Weaving.answerInCopy", "woven.A"), "42");
}

TEST(Transformers, SpringsWeaversWork) {
  War war = woven_war().classes("fixtures.loading.spring");
  for (const char* jar : {"spring-context-", "spring-core-", "spring-beans-", "spring-jcl-"}) {
    war.published_lib(jar);
  }
  Server server;
  const App app("spring", war, server.start());
  EXPECT_EQ(app.ask("Weaving.withSpring", "default"), "42 43");
  app.reload();
  EXPECT_EQ(app.ask("Weaving.withSpring", "tomcat"), "42 43");
  EXPECT_TRUE(app.unloads());
}

}  // namespace
}  // namespace cattery::test
