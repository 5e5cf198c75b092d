#include "server/mapping/static_files.h"

#include "tests/server/mapping/two_trees.h"
#include "tests/support/process.h"

namespace cattery::mapping {
namespace {

class StaticFilesTest : public TwoTrees {
 protected:
  StaticAnswer get(std::string_view path, Dispatcher dispatcher = Dispatcher::request) const {
    return files_.answer("GET", {}, path, "?q=1", dispatcher);
  }

  StaticFiles files_{root(), "/my shop", {{"cat", "animal/cat"}}};
};

TEST_F(StaticFilesTest, OpensTheFile) {
  const StaticAnswer answer = get("/a b/c.cat");
  EXPECT_EQ(answer.head.fields.find("Content-Type"), "animal/cat");
  std::string content(answer.head.content_length.value(), '\0');
  EXPECT_EQ(::read(answer.file.get(), content.data(), content.size()), 13);
  EXPECT_EQ(content, "war/a b/c.cat");
  EXPECT_EQ(get("/absent").head.status, 404);
}

TEST_F(StaticFilesTest, KeepsASmallFileInMemoryOnlyWhileItIsUnchanged) {
  http::Request request;
  request.method = "GET";
  const auto ask = [&] { return files_.answer(request, "/both.txt"); };
  ASSERT_TRUE(test::eventually([&] { return ask().content != nullptr; }));
  EXPECT_EQ(*ask().content, "war/both.txt");
  EXPECT_EQ(ask().head.fields.wire(), get("/both.txt").head.fields.wire());

  request.fields.add("range", "bytes=0-1");
  EXPECT_EQ(ask().head.status, 206);
  request.fields = {};
  test::write_file(folder_ / "war/both.txt", "WAR/BOTH.TXT");
  EXPECT_TRUE(test::eventually([&] { return !ask().content || *ask().content == "WAR/BOTH.TXT"; }));
  std::filesystem::remove(folder_ / "war/both.txt");
  EXPECT_TRUE(test::eventually([&] { return ask().head.content_length == 13; }));
}

TEST_F(StaticFilesTest, RedirectsToAFolderButNeverListsIt) {
  EXPECT_EQ(get("/a b").head.status, 302);
  EXPECT_EQ(get("/a b").head.fields.find("Location"), "/my%20shop/a%20b/?q=1");
  EXPECT_EQ(get("").head.fields.find("Location"), "/my%20shop/?q=1");
  EXPECT_EQ(get("//docs").head.fields.find("Location"), "/my%20shop/docs/?q=1");
  EXPECT_EQ(get("/a b/").head.status, 404);
  EXPECT_EQ(get("/a b", Dispatcher::include).head.status, 404);
}

TEST_F(StaticFilesTest, GivesPrivateFilesToTheAppOnly) {
  EXPECT_EQ(get("/WEB-INF").head.status, 404);
  EXPECT_EQ(get("/docs/../WEB-INF/index.html").head.status, 404);
  EXPECT_EQ(get("/WEB-INF/index.html").head.status, 404);
  EXPECT_EQ(get("/WEB-INF/index.html", Dispatcher::forward).head.status, 200);
}

TEST_F(StaticFilesTest, NeverSendsThePageSource) {
  EXPECT_EQ(get("/page.jsp").head.status, 404);
  EXPECT_FALSE(get("/page.jsp", Dispatcher::forward).file);
}

TEST_F(StaticFilesTest, GivesIncludesAndErrorPagesTheWholeFile) {
  http::Fields fields;
  fields.add("If-None-Match", "*").add("Range", "bytes=0-1");
  for (const Dispatcher dispatcher : {Dispatcher::include, Dispatcher::error}) {
    EXPECT_EQ(files_.answer("PUT", fields, "/both.txt", "", dispatcher).head.content_length, 12);
  }
  EXPECT_EQ(files_.answer("GET", fields, "/both.txt", "", Dispatcher::forward).head.status, 304);
}

}  // namespace
}  // namespace cattery::mapping
