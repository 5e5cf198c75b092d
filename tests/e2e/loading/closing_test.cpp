#include "tests/e2e/loading/probe.h"

namespace cattery::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

// How many of the server's descriptors are of a file with that name, deleted or not.
int times_open(const Server& server, const std::string& name) {
  int count = 0;
  for (const auto& link :
       std::filesystem::directory_iterator("/proc/" + std::to_string(server.pid()) + "/fd")) {
    std::error_code closed_meanwhile;
    count +=
        std::filesystem::read_symlink(link, closed_meanwhile).filename().string().starts_with(name);
  }
  return count;
}

TEST(Closing, NoJarStaysOpenAndTheNextVersionReadsItsOwnBytes) {
  const auto version = [](const std::string& text) {
    return probe_war().lib("read by url.jar", Jar().file("version.txt", text));
  };
  EXPECT_EQ(App("jar-urls", version("1")).ask("Resources.all", "version.txt"), "[1]");
  const App app("jar-urls", version("2"));
  EXPECT_EQ(app.ask("Resources.all", "version.txt"), "[2]");
  EXPECT_EQ(app.ask("Resources.leaveOpen", "version.txt"), "true");
  EXPECT_GE(times_open(shared_server(), "read by url.jar"), 2);
  app.undeploy();
  EXPECT_TRUE(eventually([] { return times_open(shared_server(), "read by url.jar") == 0; }));
}

TEST(Closing, AClosedLoaderFailsCleanly) {
  const App gone("gone", probe_war().lib("late.jar", blanks({"late.Thing"})));
  const App other("survivor", probe_war());
  const std::string loader = gone.ask("Lifetime.keep");
  gone.undeploy();
  ASSERT_TRUE(eventually([] { return times_open(shared_server(), "late.jar") == 0; }));
  EXPECT_EQ(other.ask("Lifetime.loadLate", "late.Thing"),
            "java.lang.ClassNotFoundException: late.Thing (" + loader +
                " has stopped, and loads nothing more)");
  EXPECT_EQ(other.ask("Lifetime.findLate", "late/Thing.class"), "null null");
  EXPECT_EQ(other.ask("Lifetime.loadLate", "java.util.zip.Adler32"), "class java.util.zip.Adler32");
  EXPECT_THAT(other.ask("Lifetime.loadLate", "fixtures.loading.Probe"), StartsWith("class "));
}

TEST(Closing, ALoaderCanBeClosedWhileAThreadLoadsFromIt) {
  Jar jar;
  for (int i = 0; i < 2000; ++i) {
    jar.file("race/C" + std::to_string(i) + ".class", blank_class("race.C" + std::to_string(i)));
  }
  const App gone("closing", probe_war().lib("race.jar", jar));
  const App other("loading-late", probe_war());
  gone.ask("Lifetime.keep");
  EXPECT_EQ(other.ask("Lifetime.startLoading", "2000"), "started");
  gone.undeploy();
  EXPECT_EQ(other.ask("Lifetime.finishLoading"), "ended cleanly");
}

TEST(Closing, ALoaderWithADriverAndLogHandlersIsCollected) {
  Server server;
  add_witness(server);
  const App app("busy",
                probe_war()
                    .lib("paper.jar", Jar()
                                          .classes("fixtures.loading.jdbc")
                                          .file("META-INF/services/java.sql.Driver",
                                                "fixtures.loading.jdbc.PaperDriver"))
                    .file("WEB-INF/classes/logging.properties",
                          "shop.handlers = fixtures.loading.Logs$Recorder"),
                server.start());
  for (int i = 0; i < 3; ++i) {
    app.ask("Lifetime.watch");
    EXPECT_EQ(app.ask("Libraries.connect", "jdbc:paper"), app.loader());
    EXPECT_EQ(app.ask("Logs.info", "noted"), "[noted]");
    app.ask("Logs.takeOverRoot");
    app.ask("Logs.throughSharedClass", "shared");
    app.ask("Logs.wakeJdkLogger");
    app.ask("Resources.all", "META-INF/services/java.sql.Driver");
    EXPECT_GE(std::stoi(app.ask("Lifetime.survivors")), 1);
    app.reload();
  }
  EXPECT_TRUE(eventually([&] { return app.ask("Lifetime.survivors") == "0"; }));
  EXPECT_THAT(app.ask("Lifetime.notes"), HasSubstr("driver deregistered, recorder closed"));
}

}  // namespace
}  // namespace cattery::test
