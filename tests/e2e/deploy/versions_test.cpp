#include "tests/support/probe.h"

namespace cattery::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using Versions = ProbeTest;

TEST_F(Versions, TheLatestInWebappsServes) {
  probe_war("plain").write(webapps("shop.war"));
  probe_war("nine").write(webapps("shop##9.war"));
  server.start();
  EXPECT_EQ(version(), "nine");
  EXPECT_EQ(status().at("version"), "9");

  probe_war("ten").write_folder(webapps("shop##10"));
  EXPECT_TRUE(comes_to_serve("ten"));
  EXPECT_TRUE(eventually([&] { return status().at("generation") == 2; }));
  EXPECT_EQ(server.admin("GET", "/api/apps").json().as_array().size(), 1);

  fs::rename(webapps("shop##10"), server.home() / "away");
  EXPECT_TRUE(comes_to_serve("nine"));
  fs::remove(webapps("shop##9.war"));
  EXPECT_TRUE(comes_to_serve("plain"));
  EXPECT_TRUE(eventually([&] { return status().at("version").is_null(); }));
}

TEST_F(Versions, UploadsAddThemAndUndeployingTakesOneOrAll) {
  server.start();
  for (const std::string number : {"1.9", "1.10", "2.0"})
    server.deploy("a#b##" + number, probe_war(number));
  EXPECT_EQ(version("/a/b"), "2.0");
  for (const char* older : {"a#b", "a#b##1.11"}) {
    const Response refusal = server.try_deploy(older, probe_war("old"));
    EXPECT_EQ(refusal.status, 409);
    EXPECT_THAT(refusal.body, HasSubstr("a#b##2.0.war is a later version"));
  }
  for (const char* bad : {"a##", "##1", "a.war##1"})
    EXPECT_EQ(server.try_deploy(bad, probe_war("")).status, 400) << bad;

  EXPECT_EQ(server.admin("DELETE", "/api/apps/a%23b%23%233").status, 404);
  EXPECT_EQ(server.admin("DELETE", "/api/apps/a%23b%23%231.9").json().at("generation"), 3);
  EXPECT_FALSE(fs::exists(webapps("a#b##1.9.war")));
  EXPECT_EQ(server.admin("DELETE", "/api/apps/a%23b%23%232.0").json().at("version"), "1.10");
  EXPECT_EQ(version("/a/b"), "1.10");

  // The same bytes under a new version are a new release.
  server.deploy("a#b##3", probe_war("1.10"));
  server.stop();
  server.start();
  EXPECT_EQ(status("a%23b").at("version"), "3");
  EXPECT_EQ(server.admin("POST", "/api/apps/a%23b/rollback").json().at("version"), "1.10");
  server.admin("DELETE", "/api/apps/a%23b");
  EXPECT_TRUE(fs::is_empty(webapps("")));
}

TEST_F(Versions, AContextFileForOneVersionIsNotPassedOver) {
  write_file(server.home() / "conf/Catalina/localhost/shop##2.xml", "<Context/>");
  write_file(server.home() / "conf/Catalina/localhost/far##2.xml", "<Context docBase='/srv/far'/>");
  probe_war("one").write(webapps("shop##2.war"));
  server.start();
  EXPECT_TRUE(server.logs("far##2.xml is not read"));
  EXPECT_THAT(last_error(), HasSubstr("shop##2.xml to shop.xml"));
  EXPECT_EQ(version(), "404");
  EXPECT_EQ(server.admin("DELETE", "/api/apps/shop").status, 200);
  EXPECT_THAT(server.try_deploy("shop##2", probe_war("one")).body,
              HasSubstr("shop##2.xml to shop.xml"));
}

}  // namespace
}  // namespace cattery::test
