#include "tests/e2e/servlet/servlet_test.h"

namespace cattery::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class Responses : public SharedServerTest {
 protected:
  static void SetUpTestSuite() {
    start(servlet_war("response")
              .web_xml(tag("locale-encoding-mapping-list",
                           tag("locale-encoding-mapping",
                               tag("locale", "fr") + tag("encoding", "ISO-8859-1")))));
  }
};

TEST_F(Responses, TextIsUtf8UnlessTheAppChooses) {
  const Response plain = get("/do/text?type=text/plain");
  EXPECT_EQ(plain.header("Content-Type"), "text/plain;charset=UTF-8");
  EXPECT_EQ(plain.header("Content-Length"), "2");
  EXPECT_EQ(plain.body, "é");

  const Response chosen = get("/do/text?type=text/x;+Charset=%22latin1%22;v=1");
  EXPECT_EQ(chosen.header("Content-Type"), "text/x;v=1;charset=latin1");
  EXPECT_EQ(chosen.body, "\xe9");
}

TEST_F(Responses, ALocaleChoosesTheCharsetOnlyIfNothingElseHas) {
  const Response french = get("/do/text?type=text/plain&locale=fr-CA");
  EXPECT_EQ(french.header("Content-Language"), "fr-CA");
  EXPECT_EQ(french.body, "\xe9");
  EXPECT_EQ(text("/do/text?type=text/plain;charset=utf-8&locale=fr"), "é");
}

TEST_F(Responses, TextIsCommittedByItsBytesAndStaysInItsOwnResponse) {
  for (const int count : {1, 2047, 2048, 2049, 9000}) {
    std::string expected;
    for (int i = 0; i < count; ++i) expected += "€a";
    EXPECT_EQ(text("/do/manyWrites?count=" + std::to_string(count)),
              expected + (count * 4 > 8192 ? "true" : "false"));
  }
}

TEST_F(Responses, TwoThreadsMayShareTheWriter) {
  std::string expected;
  for (int i = 0; i < 100'000; ++i) expected += "line\n";
  EXPECT_TRUE(text("/do/twoWriters") == expected);
}

TEST_F(Responses, ACharacterMaySpanWrites) {
  EXPECT_EQ(text("/do/charByChar?charset=UTF-8"), "a😀b");
  EXPECT_EQ(text("/do/charByChar?charset=UTF-16"), std::string("\xfe\xff\0a\xd8\x3d\xde\0\0b", 10));
}

TEST_F(Responses, HeadersAreSetAddedAndStayOneLine) {
  const Response response = get("/do/headers");
  EXPECT_THAT(response.all("X-One"), ElementsAre("new"));
  EXPECT_THAT(response.all("X-Many"), ElementsAre("1", "2"));
  EXPECT_FALSE(response.header("X-Gone"));
  EXPECT_EQ(response.header("X-Date"), "Sun, 06 Nov 1994 08:49:37 GMT");
  EXPECT_EQ(response.header("X-Text"), "a  X-Injected: b");
  EXPECT_EQ(response.body, "[1, 2]|IllegalArgumentException");
}

TEST_F(Responses, CookiesCarryTheirAttributes) {
  const Response response = get("/do/cookies");
  EXPECT_THAT(response.all("Set-Cookie"),
              ElementsAre("full=1; HttpOnly; Path=/p; SameSite=Lax",
                          "gone=; Expires=Thu, 01 Jan 1970 00:00:00 GMT"));
  EXPECT_EQ(response.body, "IllegalArgumentException");
}

TEST_F(Responses, WhatFitsTheBufferGetsALength) {
  EXPECT_EQ(get("/do/sized?buffer=8192&size=8192").header("Content-Length"), "8192");
  const Response chunked = get("/do/sized?buffer=8192&size=8193");
  EXPECT_EQ(chunked.header("Transfer-Encoding"), "chunked");
  EXPECT_EQ(chunked.body.size(), 8193);
  const Response large = get("/do/sized?buffer=1000000&size=900000");
  EXPECT_EQ(large.header("Content-Length"), "900000");
  EXPECT_EQ(large.body.size(), 900000);
}

TEST_F(Responses, HeadGetsTheLengthAlone) {
  const Response response = server().request("HEAD", "/app/do/sized?buffer=1&size=10");
  EXPECT_EQ(response.header("Content-Length"), "10");
  EXPECT_EQ(response.body, "");
}

TEST_F(Responses, EndAtTheirDeclaredLength) {
  const Response response = get("/do/overlong");
  EXPECT_EQ(response.body, "abc");
  EXPECT_FALSE(response.header("X-Late"));
}

TEST_F(Responses, CanBeResetUntilCommitted) {
  EXPECT_EQ(text("/do/reset"), "new");
  EXPECT_FALSE(get("/do/reset").header("X-Old"));
  EXPECT_EQ(
      text("/do/committed"),
      "IllegalStateException|IllegalStateException|IllegalStateException|IllegalStateException");
}

TEST_F(Responses, Redirects) {
  const Response found = get("/do/redirect?to=../caf%C3%A9%3Fa%3Db%2520c");
  EXPECT_EQ(found.status, 302);
  EXPECT_EQ(found.header("Location"), "../caf%C3%A9?a=b%20c");
  EXPECT_EQ(found.body, "");

  const Response other = get("/do/redirect?to=/next&keep");
  EXPECT_EQ(other.status, 303);
  EXPECT_EQ(other.body, "before");
}

TEST_F(Responses, AnErrorsMessageStaysText) {
  const Response response = get("/do/error");
  EXPECT_EQ(response.status, 403);
  EXPECT_EQ(response.header("X-Kept"), "1");
  EXPECT_THAT(response.body, HasSubstr("&#60;b&#62;no"));
  EXPECT_THAT(response.body, Not(HasSubstr("after")));
}

TEST_F(Responses, AnExceptionGoesToTheLogAndNotToTheClient) {
  const Response response = get("/do/fail");
  EXPECT_EQ(response.status, 500);
  EXPECT_THAT(response.body, Not(testing::ContainsRegex("secret|partial|Exception")));
  EXPECT_TRUE(server().logs("app: GET /app/do/fail failed"));
  EXPECT_TRUE(server().logs("IllegalArgumentException: secret detail"));
}

TEST_F(Responses, AnExceptionAfterTheCommitCutsTheResponse) {
  Connection client = server().connect();
  client.send("GET /app/do/fail?flush HTTP/1.1\r\nHost: a\r\n\r\n");
  EXPECT_THAT(client.receive_rest(), testing::EndsWith("partial\r\n"));
}

TEST_F(Responses, WritingToAClientThatLeftThrows) {
  {
    Connection client = server().connect();
    client.send("GET /app/do/endless HTTP/1.1\r\nHost: a\r\n\r\n");
    client.receive_until("\r\n\r\n");
  }
  EXPECT_EQ(events(1), "IOException");
}

}  // namespace
}  // namespace cattery::test
