#include "loaders/migration/convert.h"

#include <gmock/gmock.h>

#include <future>

#include "loaders/archive/zip.h"
#include "loaders/classpath/manifest.h"
#include "loaders/migration/cache.h"
#include "tests/loaders/migration/parts.h"
#include "tests/support/files.h"

namespace cattery::migration {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;
using test::Jar;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Key;
using testing::Not;
using testing::Pair;

constexpr const char* kLibrary = "WEB-INF/lib/a.jar";

std::map<std::string, std::string> entries_of(const fs::path& jar) {
  const archive::Zip zip(jar);
  std::map<std::string, std::string> entries;
  for (std::size_t i = 0; i < zip.entries().size(); ++i) {
    entries[zip.entries()[i].name] = zip.read(i);
  }
  return entries;
}

class Converting : public testing::Test {
 protected:
  Conversion run() {
    fs::remove_all(root);
    war.write_folder(root);
    return convert(root, cache);
  }
  std::string file(const std::string& path) const { return test::read_file(root / path); }
  std::map<std::string, std::string> converted(const Jar& jar) {
    war.lib("a.jar", jar);
    run();
    return entries_of(root / kLibrary);
  }

  test::TempDir folder;
  fs::path root = folder / "root";
  fs::path cache = folder / "cache";
  test::War war;
};

TEST_F(Converting, ChangesOnlyTheNamesInAText) {
  const std::vector<std::string> paths{
      "WEB-INF/web.xml",    "WEB-INF/a.tld", "WEB-INF/tags/a.tag", "WEB-INF/classes/a.properties",
      "WEB-INF/views/a.vm", "a.jsp",         "a/b.jspf",           "META-INF/context.xml"};
  for (const std::string& path : paths) war.file(path, "\xef\xbb\xbf\xe9\r\njavax.servlet.A\r\n");
  war.file("page.html", "<% javax.servlet.A a; %>");
  EXPECT_EQ(run().summary(), "9 files and 0 jars changed");
  for (const std::string& path : paths) {
    EXPECT_EQ(file(path), "\xef\xbb\xbf\xe9\r\njakarta.servlet.A\r\n") << path;
  }
  EXPECT_EQ(file("page.html"), "<% jakarta.servlet.A a; %>");
}

TEST_F(Converting, LeavesDownloadsAndBinaryFiles) {
  const std::map<std::string, std::string> files{
      {"docs/javax/servlet/Filter.html", "javax.servlet.Filter"},
      {"downloads/client.jar", Jar().classes(kTill).bytes()},
      {"downloads/Till.class", test::class_bytes(kTill)},
      {"WEB-INF/saved.ser", "\0\x0fjavax.servlet.A"s},
      {"WEB-INF/lib/._a.jar", "\0attributes"s}};
  for (const auto& [path, bytes] : files) war.file(path, bytes);
  EXPECT_EQ(run().summary(), "0 files and 0 jars changed");
  for (const auto& [path, bytes] : files) EXPECT_EQ(file(path), bytes) << path;
}

TEST_F(Converting, MovesALooseFileAndKeepsItsTime) {
  war.file("WEB-INF/classes/javax/el/A.properties", "javax.el.A").write_folder(root);
  const auto time = fs::file_time_type::clock::now() - std::chrono::hours(9);
  fs::last_write_time(root / "WEB-INF/classes/javax/el/A.properties", time);
  convert(root, cache);
  EXPECT_FALSE(exists(root / "WEB-INF/classes/javax/el/A.properties"));
  EXPECT_EQ(file("WEB-INF/classes/jakarta/el/A.properties"), "jakarta.el.A");
  EXPECT_EQ(last_write_time(root / "WEB-INF/classes/jakarta/el/A.properties"), time);
}

TEST_F(Converting, RenamesAndRewritesTheEntriesOfAJar) {
  EXPECT_THAT(
      converted(initializer_jar("javax", "A")
                    .file("META-INF/c.tld", "javax.servlet.A")
                    .file("META-INF/resources/a.js", "javax.servlet.A")
                    .file("META-INF/resources/a.jsp", "javax.servlet.A")
                    .file("café.txt", std::string(9000, 'a'))),
      ElementsAre(Pair("META-INF/c.tld", "jakarta.servlet.A"),
                  Pair("META-INF/resources/a.js", "javax.servlet.A"),
                  Pair("META-INF/resources/a.jsp", "jakarta.servlet.A"),
                  Pair("META-INF/services/jakarta.servlet.ServletContainerInitializer", "A"),
                  Pair("café.txt", std::string(9000, 'a'))));
}

TEST_F(Converting, KeepsTheJakartaFileOfALibraryForBoth) {
  EXPECT_THAT(converted(Jar().file("jakarta.el.A", "new").file("javax.el.A", "old")),
              ElementsAre(Pair("jakarta.el.A", "new")));
}

TEST_F(Converting, ReachesJarsInJarsAndBehindScripts) {
  const Jar outer = Jar().file("lib/inner.jar", Jar().file("a.xml", "javax.el.A").bytes());
  war.file(kLibrary, "#!/bin/sh\nexit\n" + outer.bytes());
  run();
  test::write_file(folder / "inner.jar", entries_of(root / kLibrary).at("lib/inner.jar"));
  EXPECT_THAT(entries_of(folder / "inner.jar"), ElementsAre(Pair("a.xml", "jakarta.el.A")));
  EXPECT_EQ(std::distance(fs::directory_iterator(root / "WEB-INF/lib"), {}), 1);
}

TEST_F(Converting, WarnsOfADamagedJarInAJar) {
  war.lib("a.jar", Jar().file("inner.jar", "PK"));
  EXPECT_THAT(run().warnings, ElementsAre(HasSubstr("a.jar: inner.jar: It is not converted")));
}

Jar signed_jar() {
  return Jar()
      .file(
          "META-INF/MANIFEST.MF",
          "Manifest-Version: 1.0\r\nClass-Path: javax.el-3.0.jar\r\nImport-Package: " +
              std::string(90, 'a') +
              ",javax.ser\r\n vlet\r\n\r\nName: javax/el/\r\nSealed: true\r\nSHA-256-Digest: a\r\n")
      .file("META-INF/OWNER.SF", "")
      .file("META-INF/owner.rsa", "")
      .file("META-INF/maven/a/pom.xml", "<groupId>javax.servlet</groupId>");
}

TEST_F(Converting, DropsTheSignatureOfAJarThatChanges) {
  const auto entries = converted(signed_jar().file("a.xml", "javax.el.A"));
  ASSERT_THAT(entries, ElementsAre(Key("META-INF/MANIFEST.MF"), Key("META-INF/maven/a/pom.xml"),
                                   Key("a.xml")));
  const std::string text = entries.at("META-INF/MANIFEST.MF");
  EXPECT_THAT(text, AllOf(Not(HasSubstr("Digest")), Not(testing::ContainsRegex("[^\r\n]{73}"))));
  const classpath::Manifest manifest(text);
  EXPECT_EQ(manifest.main("Import-Package"), std::string(90, 'a') + ",jakarta.servlet");
  EXPECT_EQ(manifest.main("Class-Path"), "javax.el-3.0.jar");
  EXPECT_TRUE(manifest.is_true("jakarta/el/", "Sealed"));
}

TEST_F(Converting, LeavesEveryByteOfAJarThatNeedsNoChange) {
  const std::string bytes = signed_jar().classes(part("Neither")).bytes();
  war.file(kLibrary, bytes).published_lib("jsr305");
  EXPECT_EQ(run().jars, 0);
  EXPECT_EQ(file(kLibrary), bytes);
}

TEST_F(Converting, MovesABundledApi) {
  war.published_lib("javax.servlet-api");
  EXPECT_THAT(run().warnings, testing::IsEmpty());
  const auto entries = entries_of(root / "WEB-INF/lib/javax.servlet-api-4.0.1.jar");
  EXPECT_THAT(entries.at("jakarta/servlet/Filter.class"), Not(HasSubstr("javax")));
  EXPECT_THAT(entries, Not(testing::Contains(Key(testing::StartsWith("javax/servlet")))));
}

TEST_F(Converting, NamesEachClassThatItCannotConvertAlsoFromTheCache) {
  war.lib("a.jar", Jar().classes(part("Both")).classes(kTill));
  war.file("WEB-INF/classes/Cut.class", test::class_bytes(kTill).substr(0, 900));
  for (const std::size_t cached : {0, 1}) {
    const Conversion done = run();
    EXPECT_EQ(done.cached, cached);
    EXPECT_THAT(done.warnings,
                ElementsAre(HasSubstr("Cut.class is not converted, since it is damaged"),
                            HasSubstr("WEB-INF/lib/a.jar: fixtures/migration/Parts$Both.class is "
                                      "not converted, since it would have serve twice")));
  }
}

TEST_F(Converting, NamesAJarThatIsDamaged) {
  std::string bytes = Jar().classes(kTill).bytes();
  bytes[200] ^= 1;
  war.file(kLibrary, bytes);
  EXPECT_THAT([&] { run(); },
              testing::ThrowsMessage<std::runtime_error>(
                  HasSubstr("WEB-INF/lib/a.jar cannot be converted from javax.servlet. a.jar is "
                            "damaged")));
}

TEST_F(Converting, CachesByContent) {
  const auto first = converted(Jar().classes(kTill));
  war = test::War()
            .lib("renamed.jar", Jar().classes(kTill))
            .lib("a.jar", Jar().classes(part("Echo")));
  EXPECT_EQ(run().summary(), "0 files and 2 jars changed, 1 of the jars from the cache");
  EXPECT_EQ(entries_of(root / "WEB-INF/lib/renamed.jar"), first);
}

TEST_F(Converting, RebuildsADamagedCache) {
  const auto first = converted(Jar().classes(kTill));
  const fs::path entry = *fs::directory_iterator(cache);
  const std::string whole = test::read_file(entry);
  std::string flipped = whole;
  flipped[whole.size() / 2] ^= 1;
  for (const std::string& damaged : {""s, whole.substr(0, 65), flipped, whole + "a"}) {
    test::write_file(entry, damaged);
    EXPECT_EQ(run().cached, 0);
    EXPECT_EQ(entries_of(root / kLibrary), first);
    EXPECT_EQ(run().cached, 1);
  }
}

TEST_F(Converting, GoesOnWithoutACacheThatCannotBeWritten) {
  test::write_file(cache, "a file where the folder should be");
  EXPECT_THAT(converted(Jar().file("a", "javax.el")), ElementsAre(Pair("a", "jakarta.el")));
}

TEST_F(Converting, SharesTheCacheBetweenDeploys) {
  war.published_lib("javax.servlet-api");
  std::vector<std::future<Conversion>> deploys;
  for (const char* name : {"a", "b", "c"}) {
    war.write_folder(folder / name);
    deploys.push_back(std::async(std::launch::async, convert, folder / name, cache));
  }
  for (auto& deploy : deploys) EXPECT_EQ(deploy.get().jars, 1);
  EXPECT_EQ(run().cached, 1);
  EXPECT_EQ(std::distance(fs::directory_iterator(cache), {}), 1);
}

TEST_F(Converting, TrimsWhatWasUsedLongestAgo) {
  const JarCache jars(cache, 25'000);
  auto time = fs::file_time_type::clock::now() - std::chrono::hours(9);
  for (const char* key : {"used", "stale", "recent"}) {
    jars.keep(key, {std::string(10'000, 'a')});
    fs::last_write_time(cache / key, time += std::chrono::hours(1));
  }
  ASSERT_TRUE(jars.find("used"));
  jars.trim();
  EXPECT_TRUE(jars.find("used"));
  EXPECT_FALSE(jars.find("stale"));
  EXPECT_TRUE(jars.find("recent"));
}

}  // namespace
}  // namespace cattery::migration
