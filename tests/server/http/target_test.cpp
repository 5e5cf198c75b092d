#include "server/http/target.h"

#include <gmock/gmock.h>

namespace cattery::http {
namespace {

using ::testing::HasSubstr;

Target accepted_target(std::string_view text) {
  auto result = parse_target(text);
  if (const auto* bad = std::get_if<BadTarget>(&result)) {
    ADD_FAILURE() << text << " was refused: " << bad->reason;
    return {};
  }
  return std::get<Target>(result);
}

void expect_refused(std::string_view cause, std::initializer_list<std::string_view> texts) {
  for (const std::string_view text : texts) {
    const auto result = parse_target(text);
    const auto* bad = std::get_if<BadTarget>(&result);
    EXPECT_THAT(std::string(bad ? bad->reason : "accepted"), HasSubstr(std::string(cause))) << text;
  }
}

TEST(Target, CanonicalisesTheExamplesOfTheSpecification) {
  const std::pair<const char*, const char*> examples[] = {
      {"/foo/bar", "/foo/bar"},
      {"/foo/bar;jsessionid=1234", "/foo/bar"},
      {"/foo/bar/", "/foo/bar/"},
      {"/foo/bar/;jsessionid=1234", "/foo/bar/"},
      {"/foo;/bar;", "/foo/bar"},
      {"/foo;/bar;/;", "/foo/bar/"},
      {"/foo/b%25r", "/foo/b%r"},
      {"/foo/./bar", "/foo/bar"},
      {"/foo/././bar", "/foo/bar"},
      {"/./foo/bar", "/foo/bar"},
      {"/foo/bar/.", "/foo/bar"},
      {"/foo/bar/./", "/foo/bar/"},
      {"/foo/bar/./;", "/foo/bar/"},
      {"/foo/.bar", "/foo/.bar"},
      {"/foo/../bar", "/bar"},
      {"/foo/./../bar", "/bar"},
      {"/foo/bar/..", "/foo"},
      {"/foo/bar/../", "/foo/"},
      {"/foo/bar/../;", "/foo/"},
      {"/foo/..bar", "/foo/..bar"},
      {"/foo/.../bar", "/foo/.../bar"},
      {"/foo//bar", "/foo/bar"},
      {"//foo//bar//", "/foo/bar/"},
      {"/foo//../bar", "/bar"},
      {"/foo%E2%82%ACbar", "/foo€bar"},
      {"/foo%20bar", "/foo bar"},
      {"/foo/bar?q", "/foo/bar"},
      {"/foo/bar/?q", "/foo/bar/"},
      {"/foo/bar;?q", "/foo/bar"},
      {"/", "/"},
      {"//", "/"},
      {"/.", "/"},
      {"/./", "/"},
      {"/?q", "/"},
  };
  for (const auto& [text, path] : examples) EXPECT_EQ(accepted_target(text).path, path) << text;
}

TEST(Target, RefusesTheSuspiciousExamplesOfTheSpecification) {
  expect_refused("start with '/'", {"", "foo/bar", "./foo/bar/", "%2e/foo/bar/", "../foo/bar/",
                                    ".%2e/foo/bar/", ";/foo/bar/", "?q"});
  expect_refused("control character", {"/foo%00/bar/", "/foo%7Fbar", "/foo\tbar", "/a;b=%0d%0a"});
  expect_refused("encoded '/'",
                 {"/foo%2Fbar", "/foo%2Fb%25r", "/foo;%2F/bar", "/foo/.%2Fbar", "/foo/..%2fbar"});
  expect_refused("backslash", {"/foo\\bar", "/foo%5Cbar", "/foo/.%5Cbar", "/foo/..%5Cbar"});
  expect_refused("encoded dot", {"/foo/%2e/bar", "/foo/%2e;/bar", "/foo/%2e%2E/bar",
                                 "/foo/%2e%2e/%2E%2E/bar", "/foo/%2e%2E;/bar"});
  expect_refused("dot segment with",
                 {"/foo/.;/bar", "/foo/bar/.;", "/foo/..;/bar", "/foo/bar/..;"});
  expect_refused("above the root", {"/foo/../../bar", "/../foo/bar", "/..", "/../"});
  expect_refused("empty segment", {"/;/foo;/;/bar/;/;", "/foo/;/../bar", "/;/"});
  expect_refused("UTF-8", {"/foo%E2%82", "/foo%E2%82bar", "/%C0%AE", "/%ED%A0%80", "/\xff"});
  expect_refused("hexadecimal", {"/foo%-1/bar", "/foo%XX/bar", "/foo%/bar", "/foo/bar%0",
                                 "/good%20/bad%/%20mix%"});
  expect_refused("fragment", {"/foo/bar#f", "/foo/bar?q#f", "/foo/bar/#f", "/foo/bar;#f", "#f"});
}

TEST(Target, KeepsWhatWasSent) {
  const Target target = accepted_target("/a%20b;v=1/./c?x=%zz&y=/../?");
  EXPECT_EQ(target.raw_path, "/a%20b;v=1/./c");
  EXPECT_EQ(target.query, "?x=%zz&y=/../?");
  EXPECT_EQ(target.path, "/a b/c");
  EXPECT_EQ(target.authority, "");
  EXPECT_EQ(accepted_target("/a?").query, "?");
}

TEST(Target, DecodesOnlyOnce) {
  EXPECT_EQ(accepted_target("/%252e%252e/a%3Bb+c").path, "/%2e%2e/a;b+c");
}

TEST(Target, TakesAnAbsoluteUrl) {
  const Target target = accepted_target("HTTP://shop.example:81/a/../b?q");
  EXPECT_EQ(target.authority, "shop.example:81");
  EXPECT_EQ(target.raw_path, "/a/../b");
  EXPECT_EQ(target.path, "/b");
  EXPECT_EQ(accepted_target("https://[::1]?q").path, "/");
  expect_refused("host", {"http:///a", "http://user@shop.example/", "http://a b/", "http://"});
  expect_refused("start with '/'", {"ftp://shop.example/", "shop.example:443"});
}

TEST(Target, EncodesAPathSoThatItComesBack) {
  const std::string path = "/a b/50%;x?y#z/€+";
  EXPECT_EQ(encode_path(path), "/a%20b/50%25%3Bx%3Fy%23z/%E2%82%AC+");
  EXPECT_EQ(accepted_target(encode_path(path)).path, path);
}

}  // namespace
}  // namespace cattery::http
