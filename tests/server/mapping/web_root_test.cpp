#include <gmock/gmock.h>

#include "tests/server/mapping/two_trees.h"

namespace cattery::mapping {
namespace {

using ::testing::ElementsAre;
using WebRootTest = TwoTrees;

TEST_F(WebRootTest, LooksInTheWarFirst) {
  EXPECT_EQ(root().find("/both.txt").value().file, folder_ / "war/both.txt");
  EXPECT_EQ(root().find("/docs/index.html").value().file, folder_ / "jars/docs/index.html");
  EXPECT_EQ(root().find("//docs/./more/../a.txt").value().size, 14);
  EXPECT_TRUE(root().find("/docs/more").value().is_folder);
  EXPECT_TRUE(root().find("/WEB-INF/index.html"));
  EXPECT_FALSE(root().find("/both.txt/"));
  EXPECT_FALSE(root().find("/Both.txt"));
}

TEST_F(WebRootTest, StaysInsideTheApp) {
  for (const std::string& path :
       {std::string("/../outside.txt"), std::string("/docs/../../outside.txt"),
        std::string("/both.txt\0.png", 14)}) {
    EXPECT_FALSE(root().find(path)) << path;
    EXPECT_FALSE(root().real_path(path)) << path;
  }
  EXPECT_THAT(root().list("/.."), ElementsAre());
  EXPECT_FALSE(WebRoot(folder_ / "war", "").find((folder_ / "outside.txt").string()));
}

TEST_F(WebRootTest, ListsBothTreesTogether) {
  EXPECT_THAT(root().list("/"),
              ElementsAre("/WEB-INF/", "/a b/", "/both.txt", "/docs/", "/page.jsp"));
  EXPECT_THAT(root().list("/docs"), ElementsAre("/docs/a.txt", "/docs/index.html", "/docs/more/"));
  EXPECT_THAT(root().list("/both.txt"), ElementsAre());
}

TEST_F(WebRootTest, FindsWhatTheAppWrites) {
  const WebRoot files = root();
  EXPECT_FALSE(files.find("/new/made.txt"));
  test::write_file(files.real_path("new/made.txt").value(), "made");
  EXPECT_EQ(files.find("/new/made.txt").value().file, folder_ / "war/new/made.txt");
  EXPECT_EQ(files.real_path("/"), (folder_ / "war/").string());
}

TEST(PrivatePaths, AreTheTwoTopFoldersInAnyCase) {
  for (const char* path : {"/WEB-INF", "/web-inf/", "/Meta-Inf/a/b"})
    EXPECT_TRUE(is_private(path)) << path;
  for (const char* path : {"", "/", "/WEB-INFO", "/a/WEB-INF/b"})
    EXPECT_FALSE(is_private(path)) << path;
}

}  // namespace
}  // namespace cattery::mapping
