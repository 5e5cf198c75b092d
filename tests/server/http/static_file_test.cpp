#include "server/http/static_file.h"

#include <gmock/gmock.h>

#include "server/http/date.h"
#include "server/http/media_types.h"

namespace cattery::http {
namespace {

constexpr std::string_view kDigits = "0123456789";
constexpr FileFacts kDigitsFile{10, 784'111'777'500, "text/plain", 0xff};
constexpr const char* kModified = "Sun, 06 Nov 1994 08:49:37 GMT";
constexpr const char* kEarlier = "Sun, 06 Nov 1994 08:49:36 GMT";
constexpr const char* kTag = "\"a-ff\"";

using FieldList = std::initializer_list<std::pair<std::string_view, std::string_view>>;

FileAnswer ask_for_digits(FieldList list, std::string_view method = "GET") {
  Fields fields;
  for (const auto& [name, value] : list) fields.add(name, value);
  return answer_file(method, fields, kDigitsFile);
}

// The status, then the body.
std::string outcome(FieldList list, std::string_view method = "GET") {
  const FileAnswer answer = ask_for_digits(list, method);
  std::string body;
  for (const FilePart& part : answer.parts) {
    body.append(part.text).append(kDigits.substr(part.offset, part.length));
  }
  EXPECT_EQ(answer.head.content_length.value_or(0), body.size());
  return std::to_string(answer.head.status) + (body.empty() ? "" : " " + body);
}

constexpr const char* kWhole = "200 0123456789";

TEST(StaticFile, DescribesTheFile) {
  EXPECT_EQ(ask_for_digits({}).head.fields.wire(),
            "ETag: \"a-ff\"\r\n"
            "Last-Modified: Sun, 06 Nov 1994 08:49:37 GMT\r\n"
            "Accept-Ranges: bytes\r\n"
            "Content-Type: text/plain\r\n");
  EXPECT_EQ(answer_file("GET", {}, {}).head.fields.find("Content-Type"), std::nullopt);
}

TEST(StaticFile, CanOnlyBeRead) {
  for (const char* method : {"GET", "HEAD", "POST"}) EXPECT_EQ(outcome({}, method), kWhole);
  for (const char* method : {"PUT", "DELETE", "TRACE", "get"})
    EXPECT_EQ(outcome({}, method), "405");
  EXPECT_EQ(outcome({}, "OPTIONS"), "200");
  for (const char* method : {"OPTIONS", "PUT"}) {
    EXPECT_EQ(ask_for_digits({}, method).head.fields.find("Allow"), "GET, HEAD, POST, OPTIONS");
  }
}

TEST(StaticFile, IsNotSentAgain) {
  for (const char* tags : {kTag, "*", "W/\"a-ff\"", "\"x,y\", \"a-ff\""}) {
    EXPECT_EQ(outcome({{"If-None-Match", tags}}), "304") << tags;
  }
  EXPECT_EQ(outcome({{"If-None-Match", "\"x\""}, {"If-None-Match", kTag}}, "HEAD"), "304");
  EXPECT_EQ(outcome({{"If-None-Match", kTag}, {"Range", "bytes=99-"}}), "304");
  EXPECT_EQ(ask_for_digits({{"If-None-Match", kTag}}).head.fields.find("ETag"), kTag);
  EXPECT_EQ(outcome({{"If-Modified-Since", kModified}}), "304");
  EXPECT_EQ(outcome({{"If-Modified-Since", kEarlier}}), kWhole);
  EXPECT_EQ(outcome({{"If-Modified-Since", "yesterday"}}), kWhole);
  EXPECT_EQ(outcome({{"If-Modified-Since", kModified}}, "POST"), kWhole);
  EXPECT_EQ(outcome({{"If-None-Match", "\"x\""}, {"If-Modified-Since", kModified}}), kWhole);
}

TEST(StaticFile, FailsAPrecondition) {
  EXPECT_EQ(outcome({{"If-Match", kTag}}), kWhole);
  EXPECT_EQ(outcome({{"If-Match", "*"}, {"If-Unmodified-Since", kEarlier}}), kWhole);
  EXPECT_EQ(outcome({{"If-Match", "W/\"a-ff\""}}), "412");
  EXPECT_EQ(outcome({{"If-Match", "\"x\""}, {"If-None-Match", kTag}}), "412");
  EXPECT_EQ(outcome({{"If-Unmodified-Since", kModified}}), kWhole);
  EXPECT_EQ(outcome({{"If-Unmodified-Since", kEarlier}}), "412");
  EXPECT_EQ(outcome({{"If-None-Match", kTag}}, "POST"), "412");
}

TEST(StaticFile, AnswersOneRange) {
  const std::pair<const char*, const char*> cases[] = {
      {"bytes=2-4", "206 234"},
      {"bytes=7-", "206 789"},
      {"bytes=-2", "206 89"},
      {"bytes=-99", "206 0123456789"},
      {"BYTES=9-99999999999999999999999", "206 9"},
      {"bytes=50-60, ,0-0", "206 0"},
      {"bytes=10-", "416"},
      {"bytes=-0", "416"},
      {"bytes=4-2", "416"},
      {"bytes=-", "416"},
      {"bytes=1--2", "416"},
      {"bytes=a-b", "416"},
      {"lines=1-2", kWhole},
      {"bytes=0-,0-,0-", kWhole},
  };
  for (const auto& [range, expected] : cases)
    EXPECT_EQ(outcome({{"Range", range}}), expected) << range;
  EXPECT_EQ(ask_for_digits({{"Range", "bytes=7-99"}}).head.fields.find("Content-Range"),
            "bytes 7-9/10");
  EXPECT_EQ(ask_for_digits({{"Range", "bytes=10-"}}).head.fields.find("Content-Range"),
            "bytes */10");
  EXPECT_EQ(outcome({{"Range", "bytes=2-4"}}, "HEAD"), kWhole);
  EXPECT_EQ(answer_file("GET", Fields().add("Range", "bytes=0-"), {}).head.status, 200);
}

TEST(StaticFile, AnswersSeveralRanges) {
  const FileAnswer answer = ask_for_digits({{"Range", "bytes=8-,0-1"}});
  const std::string_view type = answer.head.fields.find("Content-Type").value();
  ASSERT_TRUE(type.starts_with("multipart/byteranges; boundary="));
  const std::string delimiter = "\r\n--" + std::string(type.substr(type.find('=') + 1));
  ASSERT_EQ(answer.parts.size(), 3);
  EXPECT_EQ(answer.parts[0].text,
            delimiter + "\r\nContent-Type: text/plain\r\nContent-Range: bytes 8-9/10\r\n\r\n");
  EXPECT_EQ(answer.parts[2].text, delimiter + "--\r\n");
  EXPECT_THAT(outcome({{"Range", "bytes=8-,0-1"}}),
              ::testing::MatchesRegex("206 .*8-9/10\r\n\r\n89\r\n.*0-1/10\r\n\r\n01\r\n.*"));
}

TEST(StaticFile, ResumesOnlyTheSameFile) {
  for (const char* same : {kTag, kModified}) {
    EXPECT_EQ(outcome({{"Range", "bytes=8-"}, {"If-Range", same}}), "206 89");
  }
  for (const char* other : {"\"x\"", "W/\"a-ff\"", kEarlier}) {
    EXPECT_EQ(outcome({{"Range", "bytes=8-"}, {"If-Range", other}}), kWhole);
  }
}

TEST(Date, IsReadInAllThreeForms) {
  for (const char* text :
       {kModified, "Sunday, 06-Nov-94 08:49:37 GMT", "Sun Nov  6 08:49:37 1994"}) {
    EXPECT_EQ(parse_date(text), 784'111'777) << text;
  }
  EXPECT_EQ(parse_date(""), std::nullopt);
  EXPECT_EQ(parse_date("Sun, 06 Nov 1994 08:49:37 GMT+1"), std::nullopt);
}

TEST(MediaType, ComesFromTheAppOrIsBuiltIn) {
  const MediaTypes own{{"css", "text/x-own"}, {"cat", "animal/cat"}};
  EXPECT_EQ(media_type("/a/app.min.JS", own), "text/javascript");
  EXPECT_EQ(media_type("a.css", own), "text/x-own");
  EXPECT_EQ(media_type("a.Cat", own), "animal/cat");
  for (const char* name : {"a.cat", "html", "/a.html/b", "a.", "a.zzz"})
    EXPECT_EQ(media_type(name), "");
}

}  // namespace
}  // namespace cattery::http
