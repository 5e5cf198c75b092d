#include <gmock/gmock.h>

#include "tests/support/server.h"

namespace cattery::test {
namespace {

using ::testing::AllOf;
using ::testing::EndsWith;
using ::testing::HasSubstr;

// Larger than a socket's buffers, and with no short period that could hide a wrong offset.
const std::string& large_content() {
  static const std::string content = [] {
    std::string text;
    for (int i = 0; text.size() < 8'000'000; ++i) text += std::to_string(i) + "\n";
    return text;
  }();
  return content;
}

War site() {
  Jar widgets;
  widgets.file("META-INF/resources/widgets/index.html", "widgets")
      .file("META-INF/resources/digits.txt", "shadowed")
      .file("META-INF/resources/WEB-INF/from-jar.txt", "secret");
  War war;
  war.classes("fixtures.files.Clerk")
      .lib("widgets.jar", widgets)
      .file("index.html", "home")
      .file("digits.txt", "0123456789")
      .file("empty.txt", "")
      .file("large.bin", large_content())
      .file("a b/é+50%.cat", "odd")
      .file("page.jsp", "<% secret %>")
      .file("WEB-INF/secret.txt", "secret")
      .file("META-INF/secret.txt", "secret")
      .web_xml(
          "<mime-mapping><extension>cat</extension><mime-type>animal/cat</mime-type></"
          "mime-mapping>");
  return war;
}

// The same site three times: served by the host alone, through a filter, and through wrappers.
class StaticSite : public ::testing::TestWithParam<std::string> {
 protected:
  static void SetUpTestSuite() {
    server_ = std::make_unique<Server>();
    server_->start();
    War war = site();
    server_->deploy("plain", war);
    server_->deploy("filtered", war.classes("fixtures.files.Stamp"));
    server_->deploy("wrapped", war.classes("fixtures.files.Wrap"));
  }
  static void TearDownTestSuite() { server_.reset(); }

  static std::string in_app(const std::string& path) { return "/" + GetParam() + path; }

  // All on one connection, so that a response of the wrong length spoils the next one.
  Response send(std::string_view method, const std::string& path, const Headers& headers = {},
                std::string_view body = {}) {
    return connection_.request(method, in_app(path), headers, body);
  }
  Response get(const std::string& path, const Headers& headers = {}) {
    return send("GET", path, headers);
  }

  static inline std::unique_ptr<Server> server_;
  Connection connection_ = server_->connect();
};

TEST_P(StaticSite, SendsAFileWithItsFacts) {
  const Response head = send("HEAD", "/digits.txt");
  const Response file = get("/digits.txt");
  EXPECT_EQ(file.body, "0123456789");
  EXPECT_EQ(file.header("Content-Type"), "text/plain");
  EXPECT_EQ(file.header("Content-Length"), "10");
  EXPECT_EQ(file.header("X-Stamp").has_value(), GetParam() != "plain");
  for (const char* name :
       {"Content-Type", "Content-Length", "ETag", "Last-Modified", "Accept-Ranges"}) {
    EXPECT_EQ(head.header(name), file.header(name).value()) << name;
  }
  EXPECT_EQ(get("/empty.txt").header("Content-Length"), "0");
  EXPECT_EQ(get("/a%20b/%C3%A9+50%25.cat;v=1?x").header("Content-Type"), "animal/cat");
  EXPECT_TRUE(get("/large.bin").body == large_content());
  EXPECT_EQ(get("/absent.txt").status, 404);
}

TEST_P(StaticSite, HonoursConditions) {
  const Response file = get("/digits.txt");
  const std::string etag = file.header("ETag").value();
  const Response unchanged = get("/digits.txt", {{"If-None-Match", etag}});
  EXPECT_EQ(unchanged.status, 304);
  EXPECT_EQ(unchanged.header("ETag"), etag);
  EXPECT_EQ(
      get("/digits.txt", {{"If-Modified-Since", file.header("Last-Modified").value()}}).status,
      304);
  EXPECT_EQ(get("/digits.txt", {{"If-Match", "\"other\""}}).status, 412);
  EXPECT_EQ(get("/digits.txt", {{"If-Range", etag}, {"Range", "bytes=8-"}}).body, "89");
  EXPECT_EQ(get("/digits.txt", {{"If-Range", "\"other\""}, {"Range", "bytes=8-"}}).body, file.body);
}

TEST_P(StaticSite, SendsRanges) {
  const Response one = get("/large.bin", {{"Range", "bytes=1000001-7000000"}});
  EXPECT_EQ(one.status, 206);
  EXPECT_TRUE(one.body == large_content().substr(1'000'001, 6'000'000));

  const Response two = get("/digits.txt", {{"Range", "bytes=1-2,-3"}});
  const std::string type = two.header("Content-Type").value();
  EXPECT_THAT(two.body, AllOf(HasSubstr("bytes 1-2/10\r\n\r\n12\r\n--"),
                              EndsWith("789\r\n--" + type.substr(type.find('=') + 1) + "--\r\n")));

  const Response none = get("/digits.txt", {{"Range", "bytes=10-"}});
  EXPECT_EQ(none.status, 416);
  EXPECT_EQ(none.header("Content-Range"), "bytes */10");
}

TEST_P(StaticSite, OnlyLetsFilesBeRead) {
  EXPECT_EQ(send("OPTIONS", "/digits.txt").header("Allow"), "GET, HEAD, POST, OPTIONS");
  for (const char* method : {"PUT", "DELETE"}) {
    const Response response = send(method, "/digits.txt");
    EXPECT_EQ(response.status, 405);
    EXPECT_EQ(response.header("Allow"), "GET, HEAD, POST, OPTIONS");
  }
  EXPECT_EQ(send("POST", "/digits.txt", {}, "a=1").body, "0123456789");
}

TEST_P(StaticSite, WelcomesToFoldersButListsNone) {
  EXPECT_EQ(get("/").body, "home");
  EXPECT_EQ(get("/widgets/").body, "widgets");
  EXPECT_EQ(get("/a%20b/").status, 404);
  EXPECT_EQ(get("").status, 302);
  EXPECT_EQ(get("?a=1").header("Location"), in_app("/?a=1"));
  EXPECT_EQ(get("/a%20b?a=1").header("Location"), in_app("/a%20b/?a=1"));
  EXPECT_EQ(server_->get("//elsewhere.example/.." + in_app("/widgets")).header("Location"),
            in_app("/widgets/"));
}

TEST_P(StaticSite, KeepsPrivateFilesPrivate) {
  for (const char* path :
       {"/WEB-INF/secret.txt", "/META-INF/secret.txt", "/WEB-INF", "/WEB-INF/from-jar.txt",
        "//WEB-INF/secret.txt", "/widgets/../WEB-INF/secret.txt", "/%57EB-INF/secret.txt",
        "/WEB-INF;a/secret.txt", "/web-inf/secret.txt", "/page.jsp/"}) {
    EXPECT_EQ(get(path).status, 404) << path;
  }
  for (const char* path :
       {"/widgets/..;/WEB-INF/secret.txt", "/widgets/%2e%2e/WEB-INF/secret.txt",
        "/WEB-INF%2Fsecret.txt", "/page.jsp%00.txt", "/../../conf/cattery.yaml"}) {
    EXPECT_EQ(server_->get(in_app(path)).status, 400) << path;
  }
}

TEST_P(StaticSite, LetsTheAppDispatchToAnyFile) {
  EXPECT_EQ(get("/forward/WEB-INF/secret.txt").body, "secret");
  EXPECT_EQ(get("/forward/digits.txt", {{"Range", "bytes=8-"}}).body, "89");
  EXPECT_EQ(get("/forward/absent.txt").status, 404);
  EXPECT_EQ(get("/include/digits.txt", {{"Range", "bytes=8-"}, {"If-None-Match", "*"}}).body,
            "[0123456789]");
}

TEST_P(StaticSite, ServesWhatTheAppWrites) {
  EXPECT_EQ(get("/made.txt").status, 404);
  send("PUT", "/write/made.txt", {}, "first");
  const Response first = get("/made.txt");
  EXPECT_EQ(first.body, "first");
  send("PUT", "/write/made.txt", {}, "second");
  EXPECT_EQ(get("/made.txt", {{"If-None-Match", first.header("ETag").value()}}).body, "second");
}

TEST_P(StaticSite, ShowsTheAppsErrorPageAndTagsEachRelease) {
  War war;
  if (GetParam() != "plain") war.classes("fixtures.files.Stamp");
  if (GetParam() == "wrapped") war.classes("fixtures.files.Wrap");
  war.file("WEB-INF/404.html", "lost?")
      .web_xml(
          "<error-page><error-code>404</error-code><location>/WEB-INF/404.html</location></"
          "error-page>");
  const std::string name = GetParam() + "-releases";
  server_->deploy(name, war.file("version.txt", "1"));
  for (const char* path : {"/absent.txt", "/WEB-INF/web.xml"}) {
    const Response missing = server_->get("/" + name + path, {{"If-None-Match", "*"}});
    EXPECT_EQ(missing.status, 404) << path;
    EXPECT_EQ(missing.body, "lost?") << path;
  }

  const std::string etag = server_->get("/" + name + "/version.txt").header("ETag").value();
  server_->deploy(name, war.file("version.txt", "2"));
  EXPECT_EQ(server_->get("/" + name + "/version.txt", {{"If-None-Match", etag}}).body, "2");
}

INSTANTIATE_TEST_SUITE_P(Routes, StaticSite, ::testing::Values("plain", "filtered", "wrapped"),
                         [](const auto& route) { return route.param; });

}  // namespace
}  // namespace cattery::test
