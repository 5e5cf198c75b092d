#include "tests/e2e/servlet/servlet_test.h"

namespace cattery::test {
namespace {

using testing::HasSubstr;

constexpr std::string_view kForm = "application/x-www-form-urlencoded";
constexpr std::string_view kMultipart = "multipart/form-data; boundary=B";

std::string upload_of(std::size_t size) {
  return "--B\r\nContent-Disposition: form-data; name=\"note\"\r\n\r\ngrüß\r\n"
         "--B\r\nContent-Disposition: form-data; name=\"file\"; filename=\"é.bin\"\r\n"
         "Content-Type: image/png\r\n\r\n" +
         std::string(size, 'x') + "\r\n--B--\r\n";
}

class Requests : public SharedServerTest {
 protected:
  static void SetUpTestSuite() {
    start(
        servlet_war("request")
            .file("WEB-INF/secret.txt", "secret")
            .file("lib/own.txt", "own")
            .lib("a.jar", Jar().file("META-INF/resources/lib/from jar.txt", "jar"))
            .web_xml(tag("mime-mapping", tag("extension", "cat") + tag("mime-type", "text/cat"))));
  }
};

TEST_F(Requests, HeadersAreFoundInAnyCase) {
  EXPECT_EQ(
      text("/do/headers",
           {{"X-One", "1"}, {"X-Many", "a"}, {"x-many", "b"}, {"X-Empty", ""}, {"X-Number", "42"}}),
      "1|[a, b]||null|42|-1|[X-Many]");
}

TEST_F(Requests, DatesComeInThreeFormats) {
  for (const char* date : {"Sun, 06 Nov 1994 08:49:37 GMT", "Sunday, 06-Nov-94 08:49:37 GMT",
                           "Sun Nov  6 08:49:37 1994"}) {
    EXPECT_EQ(text("/do/date", {{"X-Date", date}}), "784111777000") << date;
  }
  EXPECT_EQ(text("/do/date"), "-1");
}

TEST_F(Requests, TheUrlComesFromTheHostField) {
  EXPECT_EQ(text("/do/url?q", {{"Host", "shop.test"}}), "shop.test|80|http://shop.test/app/do/url");
  EXPECT_EQ(text("/do/url", {{"Host", "[::1]:81"}}), "[::1]|81|http://[::1]:81/app/do/url");
  EXPECT_EQ(get("/do/url", {{"Host", "shop.test:http"}}).status, 400);
}

TEST_F(Requests, KnowTheirConnection) {
  EXPECT_EQ(text("/do/connection"),
            "HTTP/1.1|127.0.0.1|" + std::to_string(server().port()) + "|false");
  Connection one = server().connect();
  const std::string id = one.request("GET", "/app/do/connectionId").body;
  EXPECT_EQ(one.request("GET", "/app/do/connectionId").body, id);
  EXPECT_NE(text("/do/connectionId"), id);
  EXPECT_NE(one.request("GET", "/app/do/requestId").body,
            one.request("GET", "/app/do/requestId").body);
}

TEST_F(Requests, LocalesAreSortedAndMalformedOnesSkipped) {
  EXPECT_EQ(text("/do/locales",
                 {{"Accept-Language", "en;q=0.5, de-CH, ??, fr;q=0, he;q=0.8, *;q=0.1, -"}}),
            "[de_CH, he, en]");
}

TEST_F(Requests, Cookies) {
  EXPECT_EQ(text("/do/cookies", {{"Cookie", "a=1; b=\"2\""}, {"Cookie", "c="}}),
            "[a=1, b=\"2\", c=]");
  EXPECT_EQ(text("/do/cookies"), "none");
}

TEST_F(Requests, QueryParametersComeBeforeTheForms) {
  EXPECT_EQ(post("/do/parameters?a=1&flag&&e=%C3%A9", kForm, "a=2+3&b=%26%3D&u=ü").body,
            "a=[1, 2 3] flag=[] e=[é] b=[&=] u=[ü]");
  EXPECT_EQ(post("/do/parameters?a=1", "text/plain", "a=2").body, "a=[1]");
}

TEST_F(Requests, AFormIsReadInItsCharset) {
  EXPECT_EQ(post("/do/latin?q=%C3%A9", kForm, "a=%E9").body, "q=[é] a=[é]");
  EXPECT_EQ(post("/do/parameters", std::string(kForm) + "; charset=Shift_JIS", "a=%83A").body,
            "a=[ア]");
  EXPECT_EQ(post("/do/parameters", std::string(kForm) + "; charset=none", "a=1").status, 415);
}

TEST_F(Requests, BadParametersAreTheClientsFault) {
  const Response stray = get("/do/parameters?a=100%");
  EXPECT_EQ(stray.status, 400);
  EXPECT_THAT(stray.body, HasSubstr("%25"));

  std::string many;
  for (int i = 0; i <= 10'000; ++i) many += "a&";
  EXPECT_EQ(post("/do/parameters", kForm, many).status, 400);

  Connection client = server().connect();
  client.send(
      "POST /app/do/parameters HTTP/1.1\r\nHost: a\r\nContent-Length: 3000000\r\n"
      "Expect: 100-continue\r\nContent-Type: application/x-www-form-urlencoded\r\n\r\n");
  EXPECT_EQ(client.receive().status, 413);
}

TEST_F(Requests, TheReaderDecodesAndExcludesTheStream) {
  EXPECT_EQ(post("/do/text", "text/plain", "é\n").body, "é|IllegalStateException");
  EXPECT_EQ(post("/do/text", "text/plain;charset=\"iso-8859-1\"", "\xe9").body,
            "é|IllegalStateException");
}

TEST_F(Requests, ALargeBodyArrivesWhole) {
  std::string body;
  for (int i = 0; body.size() < 3'000'000; ++i) body += std::to_string(i);
  const Response echoed = post("/do/echo", "application/octet-stream", body);
  EXPECT_TRUE(echoed.body == body);
  EXPECT_EQ(echoed.header("X-Finished"), "true");
}

TEST_F(Requests, BodiesStreamBothWaysAtOnce) {
  Connection client = server().connect();
  client.send(
      "POST /app/do/converse HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: "
      "chunked\r\n\r\n4\r\none\n\r\n");
  client.receive_until("<one>");
  client.send("4\r\ntwo\n\r\n0\r\n\r\n");
  EXPECT_THAT(client.receive_until("0\r\n\r\n"), HasSubstr("<two>"));
}

TEST_F(Requests, BrokenChunksAre400) {
  Connection client = server().connect();
  client.send(
      "POST /app/do/echo HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: "
      "chunked\r\n\r\n1\r\na\r\nzz\r\n");
  EXPECT_EQ(client.receive().status, 400);
}

TEST_F(Requests, UploadsArePartsAndFieldsAreParameters) {
  EXPECT_EQ(post("/do/parts?q=1", kMultipart, upload_of(5)).body,
            "[note|null|null|6|6, file|é.bin|image/png|5|5] q=[1] note=[grüß]");
  EXPECT_THAT(post("/do/parts", kMultipart, upload_of(500'000)).body, HasSubstr("|500000|500000]"));
}

TEST_F(Requests, OnlyASavedUploadOutlivesItsRequest) {
  ASSERT_EQ(post("/do/parameters", kMultipart, upload_of(2000)).body, "note=[grüß]");
  ASSERT_EQ(post("/do/save", kMultipart, upload_of(1000)).status, 200);
  EXPECT_EQ(text("/do/temp"), "[saved.bin:1000]");
}

TEST_F(Requests, BadUploadsAreTheClientsFault) {
  EXPECT_EQ(post("/do/parts", kMultipart, upload_of((1 << 20) + 1)).status, 413);
  EXPECT_EQ(post("/do/parts", kMultipart, "--B\r\ncut off").status, 400);
}

TEST_F(Requests, OneKeptPastItsEndThrows) {
  Connection client = server().connect();
  ASSERT_EQ(client.request("POST", "/app/do/keep", {}, "unread").status, 200);
  EXPECT_EQ(
      client.request("GET", "/app/do/useKept").body,
      "IllegalStateException|IllegalStateException|IllegalStateException|IOException|IOException");
}

TEST_F(Requests, TheContextGivesOutTheAppsFiles) {
  EXPECT_EQ(text("/do/resources"),
            "secret|jar|[/lib/from jar.txt, "
            "/lib/own.txt]|null|null|MalformedURLException|true|text/css|text/cat|null");
}

}  // namespace
}  // namespace cattery::test
