#include <fmt/core.h>
#include <sys/resource.h>

#include "tests/e2e/sessions/scene.h"

namespace cattery::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

// As format 1 was first written. Every later release must open it. The first session has
// user = "ann", a list, and a second list that holds the first; the other expired long ago.
constexpr std::string_view kFormat1 = R"({"format":1,"sessions":[
{"id":"0123456789ABCDEF0123456789ABCDEF","created":1700000000000,"accessed":1700000060000,
 "idle_since":1700000061000,"max_idle_seconds":-1,"attributes":{
 "user":{"value":"ACED0005740003616E6E"},
 "inner":{"value":"ACED0005737200136A6176612E7574696C2E41727261794C6973747881D21D99C7619D03000149000473697A6578700000000177040000000174000374656178","bundle":0},
 "outer":{"value":"ACED0005737200136A6176612E7574696C2E41727261794C6973747881D21D99C7619D03000149000473697A657870000000017704000000017371007E0000000000017704000000017400037465617878","bundle":0}},
 "bundles":["ACED0005737200116A6176612E7574696C2E486173684D61700507DAC1C31660D103000246000A6C6F6164466163746F724900097468726573686F6C6478703F4000000000000C770800000010000000027400056F75746572737200136A6176612E7574696C2E41727261794C6973747881D21D99C7619D03000149000473697A657870000000017704000000017371007E0003000000017704000000017400037465617878740005696E6E657271007E000578"]},
{"id":"FEDCBA9876543210FEDCBA9876543210","created":1700000000000,"accessed":1700000000000,
 "idle_since":1700000000000,"max_idle_seconds":1800,"attributes":{
 "user":{"value":"ACED00057400036C6565"}},"bundles":[]}
]}
)";

class Storing : public testing::Test {
 protected:
  void SetUp() override { server.start().deploy("app", Scene::war()); }

  void start_from(std::string_view stored) {
    scene.admin("stop");
    write_file(scene.file(), stored);
    scene.admin("start");
  }

  Server server;
  Scene scene{server, "app"};
};

TEST_F(Storing, AGracefulRestartKeepsSessions) {
  const std::string times =
      scene.run("create,set:user:ann,make:it:listener,add:a:1,nest:b:a,times");
  PausedRequest last = scene.pause("", "add:a:2");
  server.signal(SIGTERM);
  ASSERT_TRUE(server.logs("Stopping"));
  scene.finish(last);
  EXPECT_EQ(server.wait(), 0);
  EXPECT_EQ(scene.events(), "1 created, 1 passivated");
  EXPECT_EQ(fs::status(scene.file()).permissions(), fs::perms::owner_read | fs::perms::owner_write);

  server.start().stop();  // No request asks for it in this run.
  server.start();
  EXPECT_EQ(scene.run("get:it,nests:b:a,get:b,times"), "active-1 true [[1, 2]] " + times);
  EXPECT_EQ(scene.events(), "1 activated for ann");
}

TEST_F(Storing, ALoggedOutSessionDoesNotReturnAfterACrash) {
  scene.run("create,set:user:ann");
  server.stop();
  server.start();
  EXPECT_EQ(scene.run("get:user,invalidate"), "ann");
  server.stop(SIGKILL);
  server.start();
  EXPECT_EQ(scene.run("exists"), "false");
}

TEST_F(Storing, AnAppThatIsKilledInASlowStopKeepsItsSessions) {
  server.configure("deploy: {stop_timeout: 10m}").deploy("app", Scene::war().file("slow", ""));
  scene.run("create,count");
  server.signal(SIGTERM);
  EXPECT_TRUE(server.logs("paused at stop"));
  EXPECT_TRUE(eventually([&] { return fs::exists(scene.file()); }));
  server.stop(SIGKILL);
  write_file(server.home() / "stop", "");
  server.start();
  EXPECT_EQ(scene.run("count"), "2");
}

TEST_F(Storing, Format1StillOpens) {
  start_from(kFormat1);
  scene.cookie = "JSESSIONID=0123456789ABCDEF0123456789ABCDEF";
  EXPECT_EQ(scene.run("get:user,get:outer,nests:outer:inner,times,accessed"),
            "ann [[tea]] true 1700000000000/-1 1700000060000");
  EXPECT_TRUE(server.logs("event 2 destroyed lee"));
  scene.cookie = "JSESSIONID=FEDCBA9876543210FEDCBA9876543210";
  EXPECT_EQ(scene.run("exists"), "false");
}

TEST_F(Storing, ASessionThatExpiredMeanwhileIsNotServed) {
  start_from(kFormat1);
  scene.cookie = "JSESSIONID=FEDCBA9876543210FEDCBA9876543210";
  EXPECT_EQ(scene.run("exists"), "false");
  EXPECT_TRUE(server.logs("destroyed"));
  EXPECT_EQ(scene.events(), "2 destroyed lee");
}

TEST_F(Storing, AFileThatCannotBeReadIsKeptAside) {
  const std::vector<std::pair<std::string, std::string>> files{
      {std::string(kFormat1.substr(0, 300)), "is damaged"},
      {"", "is damaged"},
      {R"({"format":1,"sessions":[{"id":7}]})", "is damaged"},
      {R"({"format":2})", "is in format 2, and this release of Cattery reads format 1"}};
  int number = 0;
  for (const auto& [content, problem] : files) {
    start_from(content);
    const std::string aside = "sessions.json.unread-" + std::to_string(++number);
    EXPECT_THAT(
        server.log(),
        HasSubstr(fmt::format(
            "sessions.json {}. The app starts without those sessions, and the file is kept as {}.",
            problem, aside)));
    EXPECT_EQ(read_file(scene.file().parent_path() / aside), content);
    EXPECT_EQ(scene.run("create,exists"), "true");
  }
}

TEST_F(Storing, AFailedStartLeavesTheFile) {
  scene.run("create,count");
  scene.admin("stop");
  const std::string stored = read_file(scene.file());
  EXPECT_EQ(server.try_deploy("app", Scene::war().file("broken", "")).status, 422);
  server.stop();
  EXPECT_EQ(read_file(scene.file()), stored);
  server.start();
  EXPECT_EQ(scene.run("count"), "2");
}

// A limit on the size of the server's files stands in for a full disk.
TEST_F(Storing, ASaveThatFailsIsReportedAndLosesNothingYet) {
  scene.run("create,count,make:big:large");
  const rlimit limit{1 << 20, 1 << 20};
  ASSERT_EQ(::prlimit(server.pid(), RLIMIT_FSIZE, &limit, nullptr), 0);
  scene.admin("stop");
  EXPECT_EQ(scene.logged("its sessions (1) are not saved"), 1);
  EXPECT_THAT(server.log(), HasSubstr("sessions.json cannot be written"));
  EXPECT_FALSE(fs::exists(scene.file()));
  scene.admin("start");
  EXPECT_EQ(scene.run("count"), "2");
}

}  // namespace
}  // namespace cattery::test
