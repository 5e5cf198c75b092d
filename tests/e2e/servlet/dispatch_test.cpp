#include "tests/e2e/servlet/servlet_test.h"

namespace cattery::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

std::string mark_xml(std::string_view name, std::string_view mapping) {
  return filter_xml(name, "dispatch.Mark", mapping);
}

War files_war() {
  return servlet_war("dispatch")
      .file("plain.txt", "plain é")
      .file("index.html", "home")
      .file("page.jsp", "<%= 6 * 7 %>")
      .file("WEB-INF/view.html", "view")
      .file("filtered/index.html", "filtered home")
      .file("filtered/big.bin", std::string(100'000, 'x') + "end")
      .file("wrapped/big.bin", std::string(100'000, 'x') + "end");
}

class Dispatches : public SharedServerTest {
 protected:
  static void SetUpTestSuite() {
    start(files_war().web_xml(
        servlet_xml("paths", "common.Paths", {"/exact", "/prefix/*", "*.ext"}) +
        mark_xml("by-name", tag("servlet-name", "cases")) +
        mark_xml("by-url", tag("url-pattern", "/do/*") + tag("url-pattern", "/filtered/*")) +
        mark_xml("on-forward", tag("url-pattern", "/do/trail") + tag("dispatcher", "FORWARD")) +
        mark_xml("named-forward", tag("servlet-name", "paths") + tag("dispatcher", "FORWARD")) +
        mark_xml("wrap", tag("url-pattern", "/wrapped/*"))));
  }
};

TEST_F(Dispatches, EachKindOfMappingSplitsThePath) {
  EXPECT_EQ(text("/exact?q"), "REQUEST|/app/exact|/app|/exact|null|q|EXACT|/exact|exact");
  EXPECT_EQ(text("/prefix/a%20b;p=1/c"),
            "REQUEST|/app/prefix/a%20b;p=1/c|/app|/prefix|/a b/c|null|PATH|/prefix/*|a b/c");
  EXPECT_EQ(text("/a/b.ext"), "REQUEST|/app/a/b.ext|/app|/a/b.ext|null|null|EXTENSION|*.ext|a/b");
  EXPECT_THAT(server().get("//b.test/../app/exact").body, HasSubstr("|/b.test/../app|/exact|"));
  EXPECT_THAT(server().get("/%61pp/exact").body, StartsWith("REQUEST|/%61pp/exact|/%61pp|/exact|"));
}

TEST_F(Dispatches, FiltersRunByPatternThenByNameAndByType) {
  EXPECT_EQ(text("/do/trail"), "[by-url, by-name]");
  EXPECT_EQ(text("/do/forward?to=trail"), "[by-url, by-name, on-forward]");
  EXPECT_THAT(get("/do/forward?name=paths").all("X-Filter"),
              ElementsAre("by-url", "by-name", "named-forward"));
}

TEST_F(Dispatches, AForwardShowsTheTargetAndRemembersTheOrigin) {
  EXPECT_EQ(text("/do/forward?to=../prefix/x%3Fa"),
            "FORWARD|/app/prefix/x|/app|/prefix|/x|a|PATH|/prefix/*|x "
            "forward:/app/do/forward|/app|/do|/forward|to=../prefix/x%3Fa|/do/*");
  EXPECT_THAT(text("/do/forward?to=forwardAgain"), HasSubstr("|exact forward:/app/do/forward|"));
}

TEST_F(Dispatches, AnIncludeShowsTheOriginAndNamesTheTarget) {
  EXPECT_EQ(text("/do/include?to=/b.ext%3Fa=1"),
            "[INCLUDE|/app/do/include|/app|/do|/include|to=/b.ext%3Fa=1|PATH|/do/*|include "
            "include:/app/b.ext|/app|/b.ext|null|a=1|*.ext]REQUEST|null|null");
}

TEST_F(Dispatches, ByNameChangesNoPath) {
  EXPECT_EQ(text("/do/forward?name=paths"),
            "FORWARD|/app/do/forward|/app|/do|/forward|name=paths|PATH|/do/*|forward");
}

TEST_F(Dispatches, TheDispatchersParametersComeFirst) {
  EXPECT_EQ(text("/do/include?a=old&to=parameters%3Fa=new"),
            "[a=[new, old] to=[parameters?a=new]]REQUEST|null|old");
}

TEST_F(Dispatches, AnIncludeCannotTouchTheHeadOrEndTheResponse) {
  EXPECT_EQ(text("/do/include?to=meddle"), "[meddled]REQUEST|null|null");
  EXPECT_FALSE(get("/do/include?to=meddle").header("X-Included"));
}

TEST_F(Dispatches, TheTargetGetsTheAppsOwnWrapper) { EXPECT_EQ(text("/do/wrapped"), "true"); }

TEST_F(Dispatches, ToNowhere) {
  EXPECT_EQ(text("/do/nowhere"), "null|null|IllegalArgumentException|FileNotFoundException");
  EXPECT_EQ(get("/do/forward?to=/absent.txt").status, 404);
}

TEST_F(Dispatches, ReachFilesThatClientsCannot) {
  EXPECT_EQ(get("/WEB-INF/view.html").status, 404);
  EXPECT_EQ(get("/WEB-INF/a.ext").status, 404);
  EXPECT_EQ(text("/do/forwardUntouched?to=/WEB-INF/view.html"), "view");
  EXPECT_EQ(text("/do/forward?to=/plain.txt"), "plain é");
  EXPECT_EQ(text("/do/include?to=/plain.txt", {{"Range", "bytes=0-1"}}),
            "[plain é]REQUEST|null|null");
  EXPECT_EQ(text("/do/forwardUntouched?to=/"), "home");
}

TEST_F(Dispatches, FilesBehindFiltersKeepTheirConditionsAndRanges) {
  for (const std::string path : {"/filtered/big.bin", "/wrapped/big.bin"}) {
    const Response whole = get(path);
    EXPECT_TRUE(whole.header("X-Filter"));
    EXPECT_EQ(whole.header("Content-Length"), "100003");
    EXPECT_THAT(whole.body, testing::EndsWith("xend"));
    EXPECT_EQ(get(path, {{"If-None-Match", whole.header("ETag").value()}}).status, 304);
    EXPECT_EQ(get(path, {{"Range", "bytes=-3"}}).body, "end");
    EXPECT_EQ(get(path, {{"Range", "bytes=3-"}}).body, whole.body.substr(3));
    EXPECT_THAT(get(path, {{"Range", "bytes=0-0,-3"}}).body, HasSubstr("\r\n\r\nend\r\n--"));
    EXPECT_EQ(get(path, {{"Range", "bytes=200000-"}}).status, 416);
  }
  EXPECT_EQ(text("/filtered/"), "filtered home");
  EXPECT_EQ(get("/filtered?q").header("Location"), "/app/filtered/?q");
}

TEST_F(Dispatches, APagesSourceIsNeverSent) {
  server().deploy("front",
                  files_war().web_xml(servlet_xml("front", "common.Paths", {"/"}) +
                                      tag("servlet-mapping", tag("servlet-name", "default") +
                                                                 tag("url-pattern", "*.txt"))));
  EXPECT_EQ(server().get("/front/plain.txt").body, "plain é");
  EXPECT_THAT(server().get("/front/x").body, HasSubstr("|/x|null|null|DEFAULT|/|"));
  for (const char* target : {"/app/page.jsp", "/app/do/forward?to=/page.jsp", "/front/page.jsp"}) {
    EXPECT_EQ(server().get(target).body, "42") << target;
  }
}

class ErrorPages : public SharedServerTest {
 protected:
  static void SetUpTestSuite() {
    start(files_war().web_xml(
        error_page_xml(tag("error-code", "404"), "/do/page/404") +
        error_page_xml(tag("error-code", "409"), "/WEB-INF/view.html") +
        error_page_xml(tag("error-code", "410"), "/do/brokenPage") +
        error_page_xml(tag("error-code", "411"), "/absent.html") +
        error_page_xml(tag("exception-type", "java.lang.IllegalArgumentException"),
                       "/do/page/argument") +
        error_page_xml("", "/do/page/default") +
        mark_xml("on-error", tag("url-pattern", "/*") + tag("dispatcher", "ERROR"))));
  }
};

TEST_F(ErrorPages, ByStatusAsAGet) {
  const Response response = post("/do/status?code=404", "text/plain", "");
  EXPECT_EQ(response.status, 404);
  EXPECT_EQ(response.body, "/page/404|GET|null|404|because|null|POST|/app/do/status|cases");
  EXPECT_EQ(response.header("X-Filter"), "on-error");
}

TEST_F(ErrorPages, CoverMissingAndPrivateFiles) {
  EXPECT_THAT(get("/absent.txt").body, StartsWith("/page/404|"));
  EXPECT_THAT(get("/WEB-INF/view.html").body, StartsWith("/page/404|"));
  EXPECT_THAT(get("/do/forward?to=/absent.txt").body, StartsWith("/page/404|"));
}

TEST_F(ErrorPages, ByTheNearestTypeOfTheExceptionOrItsRootCause) {
  for (const std::string more : {"", "&wrap"}) {
    const Response response = get("/do/fail?with=java.lang.NumberFormatException" + more);
    EXPECT_EQ(response.status, 500);
    EXPECT_THAT(
        response.body,
        StartsWith("/page/argument|GET|null|500|why|class java.lang.NumberFormatException|"));
  }
  EXPECT_THAT(get("/do/fail?with=java.io.IOException").body, StartsWith("/page/default|"));
}

TEST_F(ErrorPages, MayReadParametersOfARefusedRequest) {
  EXPECT_THAT(get("/do/parameters?a=1&b=%").body, StartsWith("/page/default|GET|1|400|"));
}

TEST_F(ErrorPages, AFileKeepsTheStatus) {
  for (const char* path : {"/do/status?code=409", "/do/forwardAsError?to=/WEB-INF/view.html"}) {
    const Response response = get(path, {{"Range", "bytes=0-0"}});
    EXPECT_EQ(response.status, 409);
    EXPECT_EQ(response.body, "view");
    EXPECT_FALSE(response.header("ETag"));
  }
}

TEST_F(ErrorPages, OneThatFailsGivesWayToTheServers) {
  for (const int status : {410, 411}) {
    const Response response = get("/do/status?code=" + std::to_string(status));
    EXPECT_EQ(response.status, status);
    EXPECT_THAT(response.body, HasSubstr("because"));
  }
  EXPECT_TRUE(server().logs("the page is broken too"));
}

}  // namespace
}  // namespace cattery::test
