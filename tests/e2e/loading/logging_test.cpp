#include "tests/e2e/loading/probe.h"

namespace cattery::test {
namespace {

using testing::HasSubstr;
using testing::Not;

const std::string kProperties = "WEB-INF/classes/logging.properties";

TEST(Logging, RecordsWithNoHandlerGoToTheServersLogUnderTheAppsName) {
  const App app("plain-logs", probe_war());
  app.ask("Logs.fine", "too fine");
  app.ask("Logs.failure", "it broke");
  EXPECT_TRUE(shared_server().logs("plain-logs: shop.cart: it broke"));
  EXPECT_TRUE(shared_server().logs("java.io.IOException: the cause"));
  EXPECT_THAT(shared_server().log(), Not(HasSubstr("too fine")));
}

TEST(Logging, OneAppsRootHandlerTakesOnlyItsOwnRecords) {
  const App greedy("greedy", probe_war());
  const App other("neighbour", probe_war());
  EXPECT_EQ(greedy.ask("Logs.takeOverRoot"), "0");
  other.ask("Logs.info", "from the neighbour");
  EXPECT_EQ(greedy.ask("Logs.info", "kept in the app"), "[kept in the app]");
  EXPECT_TRUE(shared_server().logs("neighbour: shop.cart: from the neighbour"));
  EXPECT_THAT(shared_server().log(), Not(HasSubstr("kept in the app")));

  greedy.ask("Logs.throughSharedClass", "first use");
  other.ask("Logs.throughSharedClass", "second use");
  EXPECT_TRUE(shared_server().logs("neighbour: chatty: second use"));
  EXPECT_EQ(greedy.ask("Logs.fine"), "[kept in the app]");
  EXPECT_EQ(greedy.ask("Logs.wakeJdkLogger"), "true");
}

TEST(Logging, AnAppsPropertiesConfigureItsTreeAlone) {
  const App configured(
      "configured",
      probe_war().file(
          kProperties,
          "\xef\xbb\xbfhandlers = fixtures.loading.Logs$Recorder, java.util.logging.FileHandler\r\n"
          "shop.level = FINE \r\n"
          "java.util.logging.FileHandler.level = INFO\r\n"
          "java.util.logging.FileHandler.pattern = ${catalina.base}/shop.log\r\n"
          "java.util.logging.FileHandler.formatter = fixtures.loading.Logs$Angled\r\n"));
  const App plain("unconfigured", probe_war());
  plain.ask("Logs.fine", "unwanted detail");
  plain.ask("Logs.info", "elsewhere");
  configured.ask("Logs.fine", "detail");
  EXPECT_EQ(configured.ask("Logs.info", "news"), "[detail, news]");
  EXPECT_EQ(read_file(shared_server().home() / "shop.log"), "<news>");
  EXPECT_THAT(shared_server().log(), Not(HasSubstr("unwanted detail")));
}

TEST(Logging, AWrongSettingIsNamedAndNoRecordIsLost) {
  const App app(
      "misconfigured",
      probe_war().file(kProperties, "handlers = org.absent.Handler\nshop.level = LOUD\n"));
  app.ask("Logs.info", "still heard");
  EXPECT_TRUE(shared_server().logs("handlers = org.absent.Handler cannot be applied"));
  EXPECT_TRUE(shared_server().logs("shop.level = LOUD cannot be applied"));
  EXPECT_TRUE(shared_server().logs("misconfigured: shop.cart: still heard"));
}

TEST(Logging, AnAppCanConfigureItselfAgain) {
  const App app("reconfiguring", probe_war());
  app.ask("Logs.takeOverRoot");
  app.ask("Logs.readConfiguration", "shop.handlers = fixtures.loading.Logs$Recorder");
  EXPECT_EQ(app.ask("Logs.fine", "first"), "[reconfigured]");
  app.ask("Logs.updateConfiguration", "shop.cart.level = FINE");
  EXPECT_EQ(app.ask("Logs.fine", "second"), "[reconfigured, reconfigured, second]");
}

}  // namespace
}  // namespace cattery::test
