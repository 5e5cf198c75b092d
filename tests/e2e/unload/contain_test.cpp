#include "tests/e2e/unload/leak.h"

namespace cattery::test {
namespace {

using testing::HasSubstr;
using testing::Not;
using Containing = LeakScene;

TEST_F(Containing, AnExitThrowsInTheAppAndTheServerCanStillStop) {
  start();
  step("judge", "plant", "Exits");
  EXPECT_THAT(server.log(), HasSubstr("of judge generation 1 tried to end the JVM"));
  EXPECT_THAT(server.log(), Not(HasSubstr("The hook has run.")));
  EXPECT_EQ(server.stop(), 0);
  EXPECT_THAT(server.log(), HasSubstr("The hook has run."));
}

TEST_F(Containing, AnExitAtTheStartFailsThatReleaseOnly) {
  start();
  const Response refused = server.try_deploy(
      "judge",
      war().web_xml(
          "<listener><listener-class>fixtures.leaks.Exits$AtStart</listener-class></listener>"));
  EXPECT_EQ(refused.status, 422);
  EXPECT_THAT(refused.body, HasSubstr("An app may not end the JVM"));
  EXPECT_GE(java_version(), 17);
}

}  // namespace
}  // namespace cattery::test
