#include "tests/e2e/patch/shop.h"

namespace cattery::test {
namespace {

class Development : public PatchTest {
 protected:
  Development() {
    Shop().war().file("page.jsp", "${1 + 1}").file("note.txt", "a").write_folder(webapps("shop"));
    server.configure("apps: {shop: {deploy: {development: true}}}").start();
  }

  void compile(const Shop& shop) const { shop.war().write_folder(webapps("shop")); }
  bool comes_to_answer(const std::string& version) const {
    return eventually([&] { return till("?late") == version; });
  }
};

TEST_F(Development, EditedPagesAndFilesShowAtOnce) {
  EXPECT_EQ(server.get("/shop/page.jsp").body, "2");
  EXPECT_EQ(server.get("/shop/note.txt").body, "a");
  write_file(webapps("shop/page.jsp"), "${2 + 2}");
  write_file(webapps("shop/note.txt"), "b");
  write_file(webapps("shop/new.txt"), "c");
  EXPECT_EQ(server.get("/shop/page.jsp").body, "4");
  EXPECT_EQ(server.get("/shop/note.txt").body, "b");
  EXPECT_EQ(server.get("/shop/new.txt").body, "c");
  EXPECT_EQ(status().at("live_folder"), webapps("shop").c_str());

  compile({.version = "2"});
  EXPECT_TRUE(comes_to_answer("2"));
  EXPECT_EQ(status().at("generation"), 1);
}

TEST_F(Development, ClassesAreSwappedAsTheyAreCompiledAndSwappedBack) {
  EXPECT_EQ(till(), "1 1 hello");
  compile({.version = "2"});
  EXPECT_TRUE(comes_to_answer("2"));
  EXPECT_EQ(till(), "2 2 hello");
  compile({});
  EXPECT_TRUE(comes_to_answer("1"));
  EXPECT_EQ(till(), "1 3 hello");
}

TEST_F(Development, WhatCannotBeSwappedReloadsTheApp) {
  EXPECT_EQ(till(), "1 1 hello");
  compile({.version = "2", .members = "long[] totals;"});
  EXPECT_TRUE(comes_to_answer("2"));
  EXPECT_EQ(till(), "2 1 hello");
  EXPECT_TRUE(server.logs("shop needs a reload. shop.Till adds the field long[] totals."));

  compile({.version = "3", .members = "long[] totals;", .greeting = "hi"});
  EXPECT_TRUE(comes_to_answer("3"));
  EXPECT_EQ(till(), "3 1 hi");

  write_file(webapps("shop/WEB-INF/web.xml"), "<web-app/>");
  EXPECT_TRUE(server.logs("WEB-INF/web.xml is new."));
  EXPECT_TRUE(eventually([&] { return status().at("generation") == 4; }));
}

TEST_F(Development, ARestartServesWhatWasSwapped) {
  compile({.version = "2"});
  EXPECT_TRUE(comes_to_answer("2"));
  EXPECT_EQ(server.stop(), 0);
  server.start();
  EXPECT_EQ(till("?late"), "2");
}

}  // namespace
}  // namespace cattery::test
