#include <gmock/gmock.h>

#include "loaders/classpath/index.h"
#include "loaders/classpath/web_resources.h"
#include "tests/support/archives.h"
#include "tests/support/files.h"

namespace cattery::classpath {
namespace {

namespace fs = std::filesystem;
using test::Jar;
using test::War;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;

Jar with_manifest(const std::string& text) { return Jar().file("META-INF/MANIFEST.MF", text); }

std::vector<std::string> source_names(const ClassPathIndex& index) {
  std::vector<std::string> names;
  for (const auto& source : index.sources()) names.push_back(source->name());
  return names;
}

class Index : public testing::Test {
 protected:
  std::shared_ptr<const ClassPathIndex> of(const War& war, int java_version = 17) {
    war.write_folder(root_);
    return ClassPathIndex::of_app(root_, java_version);
  }

  test::TempDir temp_;
  fs::path root_ = temp_ / "a#b c";
};

TEST_F(Index, SearchesExtraLocationsFirst) {
  War().file("WEB-INF/classes/x", "own").write_folder(root_);
  test::write_file(temp_ / "etc/x", "extra");
  with_manifest("Class-Path: ../b.jar\n").write(temp_ / "etc/a.jar");
  Jar().file("y", "").write(temp_ / "b.jar");
  const auto index = ClassPathIndex::of_app(root_, 17, {temp_ / "etc/"});
  EXPECT_THAT(source_names(*index),
              ElementsAre(temp_ / "etc", temp_ / "etc/a.jar", "WEB-INF/classes", temp_ / "b.jar"));
  EXPECT_THAT([&] { ClassPathIndex::of_app(root_, 17, {temp_ / "typo"}); },
              testing::ThrowsMessage<std::runtime_error>(HasSubstr("typo does not exist")));
}

TEST_F(Index, SearchesClassesThenJarsByName) {
  const auto index = of(War()
                            .lib("b.jar", Jar().file("x", "b").file("y", "b"))
                            .lib("a.jar", Jar().file("x", "a").file("y", "a"))
                            .file("WEB-INF/lib/._a.jar", "attributes")
                            .file("WEB-INF/lib/notes.txt", "notes")
                            .file("WEB-INF/classes/x", "classes"));
  EXPECT_THAT(source_names(*index),
              ElementsAre("WEB-INF/classes", "WEB-INF/lib/a.jar", "WEB-INF/lib/b.jar"));
  std::vector<std::string> copies;
  for (const ResourceEntry* entry : index->find_all("x")) copies.push_back(entry->read());
  EXPECT_THAT(copies, ElementsAre("classes", "a", "b"));
  EXPECT_EQ(index->find("y")->read(), "a");
  EXPECT_EQ(index->find("z"), nullptr);
  EXPECT_EQ(index->sources()[2]->read("y"), "b");
}

TEST_F(Index, FollowsClassPathOnlyInsideTheApp) {
  Jar().file("x", "").write(temp_ / "outside.jar");
  const auto index =
      of(War()
             .lib("a.jar",
                  with_manifest("Class-Path: ../ext/my%20lib.jar z.jar absent.jar ../web.xml\r\n"
                                "  ../../../outside.jar ../conf/ 100%\r\n"))
             .lib("z.jar", Jar().file("z", ""))
             .file("WEB-INF/ext/my lib.jar",
                   with_manifest("Class-Path: next.jar ../lib/a.jar").bytes())
             .file("WEB-INF/ext/next.jar", Jar().file("next", "").bytes())
             .file("WEB-INF/conf/app.properties", "")
             .web_xml(""));
  EXPECT_THAT(source_names(*index),
              ElementsAre("WEB-INF/lib/a.jar", "WEB-INF/lib/z.jar", "WEB-INF/ext/my lib.jar",
                          "WEB-INF/conf", "WEB-INF/ext/next.jar"));
}

TEST_F(Index, GivesTheHighestReleaseNotAboveTheRuntime) {
  Jar jar = with_manifest("multi-release: TRUE\n").file("x", "base").file("META-INF/m", "base");
  for (const std::string release : {"9", "11", "21", "x"}) {
    const std::string folder = "META-INF/versions/" + release;
    jar.file(folder + "/x", release).file((folder + "/only").append(release), "");
    jar.file(folder + "/META-INF/m", release);
  }
  const auto on_17 = of(War().lib("a.jar", jar));
  EXPECT_EQ(on_17->find("x")->read(), "11");
  EXPECT_THAT(on_17->find("x")->url(), EndsWith("a.jar!/META-INF/versions/11/x"));
  EXPECT_EQ(on_17->find_all("x").size(), 1);
  EXPECT_NE(on_17->find("only9"), nullptr);
  EXPECT_EQ(on_17->find("only21"), nullptr);
  EXPECT_EQ(on_17->find("META-INF/m")->read(), "base");
  EXPECT_EQ(ClassPathIndex::of_app(root_, 21)->sources()[0]->read("x"), "21");
}

TEST_F(Index, IgnoresReleasesThatTheManifestDoesNotDeclare) {
  const auto index =
      of(War().lib("a.jar", Jar().file("x", "base").file("META-INF/versions/9/x", "9")));
  EXPECT_EQ(index->find("x")->read(), "base");
}

TEST_F(Index, EscapesUrls) {
  const auto index =
      of(War().file("WEB-INF/classes/d/é %.txt", "").lib("a!.jar", Jar().file("a b", "")));
  const std::string base = "file:" + temp_.path().string() + "/a%23b%20c/WEB-INF/";
  EXPECT_EQ(index->find("")->url(), base + "classes/");
  EXPECT_EQ(index->find("d")->url(), base + "classes/d/");
  EXPECT_THAT(index->find("d/é %.txt")->url(),
              testing::StrCaseEq(base + "classes/d/%C3%A9%20%25.txt"));
  EXPECT_EQ(index->find("a b")->url(), "jar:" + base + "lib/a%21.jar!/a%20b");
}

TEST_F(Index, NamesAJarThatCannotBeRead) {
  EXPECT_THAT([&] { of(War().file("WEB-INF/lib/a.jar", "PK\3\4")); },
              testing::ThrowsMessage<std::runtime_error>(
                  HasSubstr("WEB-INF/lib/a.jar is not a complete zip")));
}

TEST_F(Index, FingerprintFollowsContent) {
  const Jar jar = Jar().file("x", "1");
  const auto index =
      of(War().lib("a.jar", jar).lib("b.jar", jar).lib("c.jar", Jar().file("x", "2")));
  EXPECT_EQ(index->sources()[0]->fingerprint(), index->sources()[1]->fingerprint());
  EXPECT_NE(index->sources()[0]->fingerprint(), index->sources()[2]->fingerprint());
}

TEST_F(Index, ReadsSharedLocationsInTheirOrder) {
  const Jar jar = Jar().file("x", "");
  jar.write(temp_ / "lib/b.jar");
  jar.write(temp_ / "lib/a.jar");
  jar.write(temp_ / "first.jar");
  test::write_file(temp_ / "elsewhere/loose", "linked");
  fs::create_directory_symlink(temp_ / "elsewhere", temp_ / "lib/link");
  fs::create_symlink("nowhere", temp_ / "lib/dangling.jar");
  const auto index =
      ClassPathIndex::of_locations({temp_ / "first.jar", temp_ / "absent", temp_ / "lib/"}, 17);
  EXPECT_THAT(source_names(*index), ElementsAre(EndsWith("/first.jar"), EndsWith("/lib"),
                                                EndsWith("/a.jar"), EndsWith("/b.jar")));
  EXPECT_EQ(index->find("link/loose")->read(), "linked");
}

TEST_F(Index, UnpacksWebResourcesWithTheFirstJarWinning) {
  const std::string in = "META-INF/resources/";
  const auto index =
      of(War()
             .lib("a.jar", Jar().file(in + "x.css", "a").file(in + "name", "a").file("other", ""))
             .lib("b.jar",
                  Jar().file(in + "x.css", "b").file(in + "name/y", "b").file(in + "js/z", "b")));
  unpack_web_resources(*index, temp_ / "out");
  EXPECT_EQ(test::read_file(temp_ / "out/x.css"), "a");
  EXPECT_EQ(test::read_file(temp_ / "out/name"), "a");
  EXPECT_EQ(test::read_file(temp_ / "out/js/z"), "b");
  EXPECT_FALSE(fs::exists(temp_ / "out/other"));
}

TEST_F(Index, RefusesWebResourcesThatLeaveTheFolder) {
  const auto index = of(War().lib("a.jar", Jar().file("META-INF/resources/../x", "")));
  EXPECT_THROW(unpack_web_resources(*index, temp_ / "out"), std::runtime_error);
  EXPECT_FALSE(fs::exists(temp_ / "x"));
}

TEST(Manifest, ReadsSectionsWhateverTheLineEnds) {
  for (const std::string end : {"\n", "\r\n", "\r"}) {
    std::string text = "\xef\xbb\xbf";
    for (const char* line :
         {"Title: a lo", " ng one", "Version: 1", "", "Name: com/a/", "version: 2"}) {
      text.append(line).append(end);
    }
    const Manifest manifest(text);
    EXPECT_EQ(manifest.main("TITLE"), "a long one");
    EXPECT_EQ(manifest.of("com/a/", "Version"), "2");
    EXPECT_EQ(manifest.of("com/a/", "Title"), "a long one");
    EXPECT_EQ(manifest.of("com/b/", "Version"), "1");
    EXPECT_EQ(manifest.main("Vendor"), "");
  }
}

}  // namespace
}  // namespace cattery::classpath
