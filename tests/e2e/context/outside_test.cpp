#include <fstream>

#include "tests/e2e/context/context_test.h"

namespace cattery::test {
namespace {

class Outside : public ContextTest {
 protected:
  void set_source(const fs::path& path) {
    server.configure(fmt::format("apps: {{shop: {{source: '{}'}}}}", path.string()));
  }
  void set_doc_base(const std::string& path, const std::string& app = "shop") const {
    write_file(context_file(app), "<Context docBase='" + path + "'/>");
  }

  const fs::path war = outside / "shop-1.0.war";
};

TEST_F(Outside, AWarIsFollowedAndNeverChanged) {
  shop_war("1").write(war);
  shop_war("ignored").write(webapps("shop.war"));
  set_source(war);
  server.start();
  EXPECT_EQ(version(), "1");
  EXPECT_TRUE(server.logs("shop.war is ignored, since apps.shop.source"));

  const std::string second = shop_war("2").bytes();
  {
    std::ofstream writer(war, std::ios::binary);
    writer << second << std::flush;
    shop_war("mark").write_folder(webapps("mark"));
    EXPECT_TRUE(comes_to_serve("mark", "/mark"));
    EXPECT_EQ(version(), "1");
  }
  EXPECT_TRUE(comes_to_serve("2"));

  const Response upload = server.try_deploy("shop", shop_war("3"));
  EXPECT_EQ(upload.status, 409);
  EXPECT_THAT(upload.body, HasSubstr("apps.shop.source"));
  EXPECT_EQ(server.admin("DELETE", "/api/apps/shop").status, 200);
  shop_war("mark-2").write_folder(webapps("mark"));
  EXPECT_TRUE(comes_to_serve("mark-2", "/mark"));
  EXPECT_EQ(version(), "404");
  EXPECT_EQ(read_file(war), second);
  EXPECT_TRUE(fs::exists(webapps("shop.war")));

  shop_war("4").write(war);
  EXPECT_TRUE(comes_to_serve("4"));
  server.configure("");
  EXPECT_TRUE(comes_to_serve("ignored"));
}

TEST_F(Outside, ADocBaseBringsAFolderAndTakesItAway) {
  server.start();
  set_doc_base((outside / "shop/").string(), "a#b");
  EXPECT_TRUE(server.logs("does not exist. The app is deployed when it does"));
  shop_war("1").write_folder(outside / "shop");
  EXPECT_TRUE(comes_to_serve("1", "/a/b"));
  write_file(outside / "shop/style.css", "edited");
  EXPECT_TRUE(eventually([&] { return server.get("/a/b/style.css").body == "edited"; }));

  write_file(context_file("a#b"), "<Context");
  EXPECT_TRUE(comes_to_fail_with("not well-formed", "a%23b"));
  EXPECT_EQ(version("/a/b"), "1");
  fs::remove(context_file("a#b"));
  EXPECT_TRUE(comes_to_serve("404", "/a/b"));
  EXPECT_EQ(read_file(outside / "shop/style.css"), "edited");
}

TEST_F(Outside, NothingThatTheServerMayDeleteCounts) {
  shop_war("1").write(webapps("shop-1.0.war"));
  shop_war("2").write(webapps("blog.war"));
  fs::create_symlink(webapps("shop-1.0.war"), war);
  set_source(war);
  set_doc_base("shop-1.0.war", "blog");
  server.start();
  EXPECT_THAT(last_error(), HasSubstr("overlaps webapps/ or work/"));
  EXPECT_EQ(version("/blog"), "2");
  EXPECT_TRUE(server.logs("the docBase of conf/Catalina/localhost/blog.xml is ignored"));
  set_source(server.home());
  EXPECT_TRUE(comes_to_fail_with(server.home().string() + ", which apps.shop.source names"));
}

TEST_F(Outside, AVolumeThatComesLateKeepsItsReleases) {
  shop_war("1").write(war);
  set_source(war);
  server.start();
  shop_war("2").write(war);
  EXPECT_TRUE(comes_to_serve("2"));
  EXPECT_EQ(server.stop(), 0);
  fs::rename(war, outside / "away");
  server.start();
  EXPECT_TRUE(server.logs("does not exist"));
  fs::rename(outside / "away", war);
  EXPECT_TRUE(comes_to_serve("2"));
  call("rollback");
  EXPECT_EQ(version(), "1");
}

}  // namespace
}  // namespace cattery::test
