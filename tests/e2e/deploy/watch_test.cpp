#include <fstream>

#include "tests/support/probe.h"

namespace cattery::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using Watching = ProbeTest;

TEST_F(Watching, AWarIsAddedReplacedAndDeleted) {
  server.start();
  probe_war("1").write(webapps("shop.war"));
  ASSERT_TRUE(comes_to_serve("1"));
  probe_war("2").write(webapps("shop.war"));
  ASSERT_TRUE(comes_to_serve("2"));
  fs::remove(webapps("shop.war"));
  ASSERT_TRUE(server.logs("shop is undeployed"));

  EXPECT_EQ(version(), "404");
  EXPECT_EQ(events(), "start-1\nstart-2\nstop-1\nstop-2\n");
  EXPECT_EQ(server.admin("GET", "/api/apps").body, "[]\n");
  EXPECT_TRUE(eventually([&] { return fs::is_empty(server.home() / "work/generations"); }));
  EXPECT_TRUE(fs::is_empty(server.home() / "work/apps"));
}

TEST_F(Watching, AFolderIsAddedChangedDeepInsideAndDeleted) {
  server.start();
  probe_war("1").file("a/b/page.txt", "old").write_folder(webapps("shop"));
  ASSERT_TRUE(comes_to_serve("1"));
  write_file(webapps("shop/a/b/page.txt"), "new");
  EXPECT_TRUE(eventually([&] { return server.get("/shop/a/b/page.txt").body == "new"; }));
  write_file(webapps("shop/a/b/c/d/more.txt"), "first");
  EXPECT_TRUE(eventually([&] { return server.get("/shop/a/b/c/d/more.txt").body == "first"; }));
  write_file(webapps("shop/a/b/c/d/more.txt"), "again");
  EXPECT_TRUE(eventually([&] { return server.get("/shop/a/b/c/d/more.txt").body == "again"; }));
  fs::remove_all(webapps("shop"));
  EXPECT_TRUE(comes_to_serve("404"));
}

TEST_F(Watching, AReplacementWithTheSameSizeAndTimeIsNoticed) {
  War().file("v.txt", "1").write_folder(webapps("shop"));
  const auto time = fs::last_write_time(webapps("shop/v.txt"));
  server.start();
  write_file(webapps("shop/v.txt"), "2");
  fs::last_write_time(webapps("shop/v.txt"), time);
  EXPECT_TRUE(eventually([&] { return server.get("/shop/v.txt").body == "2"; }));
}

TEST_F(Watching, AWarBehindALinkIsFollowed) {
  const TempDir elsewhere;
  probe_war("1").write(elsewhere / "build.war");
  fs::create_directories(webapps(""));
  fs::create_symlink(elsewhere / "build.war", webapps("shop.war"));
  server.start();
  EXPECT_EQ(version(), "1");
  probe_war("2").write(elsewhere / "build.war");
  EXPECT_TRUE(comes_to_serve("2"));

  EXPECT_EQ(server.admin("DELETE", "/api/apps/shop").status, 200);
  EXPECT_TRUE(fs::exists(elsewhere / "build.war"));
}

TEST_F(Watching, NamesGiveThePaths) {
  probe_war("root").write(webapps("ROOT.war"));
  probe_war("a").write(webapps("a.WAR"));
  probe_war("a-b").write_folder(webapps("a#b"));
  probe_war("hidden").write(webapps(".hidden.war"));
  write_file(webapps("notes.txt"), "no app");
  server.start();

  EXPECT_EQ(version(""), "root");
  EXPECT_EQ(version("/a"), "a");
  EXPECT_EQ(version("/a/b"), "a-b");
  EXPECT_EQ(version("/a/bb"), "404");
  EXPECT_EQ(server.get("/a/b/probe/context").body, "/a/b");
  EXPECT_EQ(status("ROOT").at("path"), "/");
  EXPECT_EQ(status("a%23b").at("path"), "/a/b");
  EXPECT_EQ(server.admin("GET", "/api/apps").json().as_array().size(), 3U);
}

TEST_F(Watching, AFolderBesideItsWarIsIgnoredWithAWarning) {
  probe_war("war").write(webapps("shop.war"));
  probe_war("folder").write_folder(webapps("shop"));
  server.start();
  EXPECT_TRUE(server.logs("shop is ignored, since shop.war is beside it"));
  EXPECT_EQ(version(), "war");
  EXPECT_EQ(events(), "start-war\n");
}

TEST_F(Watching, HalfAWarLeavesTheOldOneServingAndOneDeploymentFollows) {
  probe_war("1").write(webapps("shop.war"));
  server.start();
  const std::string bytes = probe_war("2").bytes();
  write_file(webapps("shop.war"), bytes.substr(0, bytes.size() / 2));
  ASSERT_TRUE(server.logs("shop.war not deployed; generation 1 keeps serving."));
  EXPECT_EQ(version(), "1");

  std::ofstream(webapps("shop.war"), std::ios::app) << bytes.substr(bytes.size() / 2);
  ASSERT_TRUE(comes_to_serve("2"));
  server.stop();
  EXPECT_EQ(events(), "start-1\nstart-2\nstop-1\nstop-2\n");
}

TEST_F(Watching, AFolderWaitsWhileOneOfItsFilesIsOpenForWriting) {
  server.start();
  fs::create_directories(webapps("shop"));
  std::ofstream copying(webapps("shop/big.txt"));
  copying << "first half, " << std::flush;
  probe_war("1").write_folder(webapps("shop"));
  probe_war("other").write_folder(webapps("witness"));
  ASSERT_TRUE(comes_to_serve("other", "/witness"));
  EXPECT_EQ(version(), "404");

  copying << "second half";
  copying.close();
  ASSERT_TRUE(comes_to_serve("1"));
  EXPECT_EQ(server.get("/shop/big.txt").body, "first half, second half");
}

TEST_F(Watching, EachBadEntryGetsOneMessageAndDisturbsNoOtherApp) {
  probe_war("1").write(webapps("shop.war"));
  write_file(webapps("text.war"), "This is no zip.");
  War().file("WEB-INF/web.xml", "<web-app>\n<servlet>\n</web-app>").write(webapps("xml.war"));
  probe_war("odd").write(webapps("a#.war"));
  server.start();
  probe_war("later").write_folder(webapps("witness"));
  ASSERT_TRUE(comes_to_serve("later", "/witness"));

  EXPECT_EQ(version(), "1");
  EXPECT_EQ(status("text").at("state"), "failed");
  EXPECT_THAT(last_error("text"), HasSubstr("text.war not deployed."));
  EXPECT_THAT(last_error("xml"), HasSubstr("web.xml"));
  EXPECT_EQ(server.get("/xml/").status, 404);
  const std::string log = server.log();
  for (const char* message :
       {"text.war not deployed", "xml.war not deployed", "\"a#\" cannot name"}) {
    EXPECT_NE(log.find(message), std::string::npos) << message;
    EXPECT_EQ(log.find(message), log.rfind(message)) << message;
  }

  probe_war("mended").write(webapps("text.war"));
  EXPECT_TRUE(comes_to_serve("mended", "/text"));
  EXPECT_TRUE(eventually([&] { return last_error("text").empty(); }));
}

}  // namespace
}  // namespace cattery::test
