#include "tests/e2e/swap/swap.h"

namespace cattery::test {
namespace {

class Rollback : public SwapTest {
 protected:
  // The release that serves afterwards, or else the status.
  std::string roll_back() const {
    const int status = call("rollback").status;
    return status == 200 ? version() : std::to_string(status);
  }

  // The server is stopped, and its files are new ones with the same content.
  void restore_from_a_copy() {
    server.stop();
    const TempDir copy;
    for (const char* folder : {"webapps", "work"}) {
      fs::copy(server.home() / folder, copy / folder, fs::copy_options::recursive);
      fs::remove_all(server.home() / folder);
      fs::copy(copy / folder, server.home() / folder, fs::copy_options::recursive);
    }
  }
};

TEST_P(EachStrategy, RollbackReturnsToThePreviousGoodReleaseAndBack) {
  server.start().deploy("shop", probe_war("1"));
  const Response none = call("rollback");
  EXPECT_EQ(none.status, 409);
  EXPECT_THAT(none.body, HasSubstr("shop has no earlier release"));

  server.deploy("shop", probe_war("2"));
  EXPECT_EQ(call("reload").status, 200);
  sign("start-bad.fail");
  EXPECT_EQ(server.try_deploy("shop", probe_war("bad")).status, 422);
  for (const char* expected : {"1", "2", "1"}) {
    EXPECT_EQ(call("rollback").status, 200);
    EXPECT_EQ(version(), expected);
  }
  EXPECT_EQ(call("reload").status, 200);
  EXPECT_EQ(version(), "1");

  sign("start-2.fail");
  EXPECT_THAT(call("rollback").body, HasSubstr("told to fail at start-2"));
  EXPECT_EQ(version(), "1");
}

TEST_F(Rollback, LastsUntilANewFileComes) {
  server.start().deploy("shop", probe_war("1"));
  server.deploy("shop", probe_war("2"));
  restart();
  EXPECT_EQ(roll_back(), "1");
  restart();
  let_the_watcher_catch_up();
  EXPECT_EQ(version(), "1");

  probe_war("3").write(webapps("shop.war"));
  EXPECT_TRUE(comes_to_serve("3"));
  EXPECT_EQ(roll_back(), "1");
}

TEST_F(Rollback, OfAFolderAppLastsInACopyOfTheHome) {
  probe_war("1").write_folder(webapps("shop"));
  server.start();
  probe_war("2").write_folder(webapps("shop"));
  ASSERT_TRUE(comes_to_serve("2"));
  EXPECT_EQ(roll_back(), "1");
  server.stop();

  Server elsewhere;
  for (const char* folder : {"webapps", "work"}) {
    fs::copy(server.home() / folder, elsewhere.home() / folder, fs::copy_options::recursive);
    fs::remove_all(server.home() / folder);
  }
  EXPECT_EQ(elsewhere.start().get("/shop/probe/version").body, "1");
  EXPECT_EQ(elsewhere.admin("POST", "/api/apps/shop/rollback").status, 200);
  EXPECT_EQ(elsewhere.get("/shop/probe/version").body, "2");
}

TEST_F(Rollback, ARestoredHomeKnowsWhichReleaseItsFileIs) {
  const std::string first = probe_war("1").bytes();
  const std::string second = probe_war("2").bytes();
  server.start().admin("PUT", "/api/apps/shop", first);
  server.admin("PUT", "/api/apps/shop", second);
  EXPECT_EQ(roll_back(), "1");
  restore_from_a_copy();
  server.start();
  EXPECT_EQ(version(), "1");

  server.admin("PUT", "/api/apps/shop", first);
  server.stop();
  write_file(webapps("shop.war"), second);
  server.start();
  EXPECT_EQ(version(), "2");
}

TEST_F(Rollback, IsNotUndoneByAFileThatWasRefusedBeforeAndLosesNoneThatIsStillDue) {
  server.start().deploy("shop", probe_war("1"));
  server.deploy("shop", probe_war("2"));
  sign("start-3.fail");
  probe_war("3").write(webapps("shop.war"));
  ASSERT_TRUE(comes_to_fail_with("told to fail"));
  EXPECT_EQ(roll_back(), "1");
  unsign("start-3.fail");
  restart();
  EXPECT_EQ(version(), "1");

  probe_war("4").write(webapps("shop.war"));
  EXPECT_EQ(call("rollback").status, 200);
  EXPECT_TRUE(eventually([&] { return events().find("start-4") != std::string::npos; }));
}

TEST_F(Rollback, ARecordOfFormatOneGoesOnOpening) {
  const fs::path kept = server.home() / "work/apps/shop";
  write_file(server.home() / "work/format", "1\n");
  write_file(kept / "releases.json",
             R"({"current":6,"previous":7,"source":"1234-2048-1798270528.5","hung":""})");
  probe_war("6").write(kept / "releases/6/shop.war");
  probe_war("7").write(kept / "releases/7/shop.war");
  write_file(webapps("shop.war"), read_file(kept / "releases/7/shop.war"));
  server.start();
  EXPECT_EQ(version(), "6");
  EXPECT_EQ(roll_back(), "7");

  server.stop();
  write_file(kept / "releases.json", R"({"current":6,"previous":7,"source":"","origin":7,)"
                                     R"("begun":"1234-2048-1798270528.5","hung":""})");
  server.start();
  EXPECT_EQ(version(), "6");
}

TEST_F(Rollback, AnAppWhoseKeptReleasesAreGoneStartsFromItsFile) {
  server.start().deploy("shop", probe_war("1"));
  server.deploy("shop", probe_war("2"));
  server.stop();
  fs::remove_all(server.home() / "work/apps/shop/releases");
  server.start();
  EXPECT_EQ(version(), "2");
  EXPECT_EQ(roll_back(), "409");
}

}  // namespace
}  // namespace cattery::test
