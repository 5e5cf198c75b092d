#include <gmock/gmock.h>
#include <sys/stat.h>

#include <atomic>
#include <thread>

#include "loaders/archive/extract.h"
#include "loaders/archive/zip.h"
#include "tests/support/archives.h"
#include "tests/support/files.h"
#include "tests/support/raw_zip.h"

namespace cattery::archive {
namespace {

namespace fs = std::filesystem;
using test::Jar;
using test::little;
using test::Raw;
using test::raw_zip;
using test::read_file;
using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

const std::string kScript = "#!/bin/sh\nexec java -jar \"$0\"\n";

class Archive : public testing::Test {
 protected:
  const fs::path& save(std::string_view bytes) {
    test::write_file(file_, bytes);
    return file_;
  }

  void expect_refusal(std::string_view bytes, const std::string& cause, const Limits& limits = {}) {
    EXPECT_THAT([&] { extract(save(bytes), out_, limits); },
                ThrowsMessage<Error>(AllOf(HasSubstr("shop.war"), HasSubstr(cause))));
    EXPECT_FALSE(fs::exists(out_));
  }

  test::TempDir temp_;
  fs::path file_ = temp_ / "shop.war";
  fs::path out_ = temp_ / "out";
};

TEST_F(Archive, ExtractsWithoutDirectoryEntries) {
  const std::string large(300'000, 'x');
  extract(save(Jar().file("a/b/c.txt", large).file("empty", "").file("é.txt", "e").bytes()), out_);
  EXPECT_EQ(read_file(out_ / "a/b/c.txt"), large);
  EXPECT_EQ(fs::file_size(out_ / "empty"), 0);
  EXPECT_EQ(read_file(out_ / "é.txt"), "e");
}

TEST_F(Archive, NormalisesNames) {
  extract(
      save(raw_zip({{"/"}, {"WEB-INF\\lib\\"}, {"WEB-INF\\web.xml", "x"}, {"./a//b/../c", "c"}})),
      out_);
  EXPECT_TRUE(fs::is_directory(out_ / "WEB-INF/lib"));
  EXPECT_EQ(read_file(out_ / "WEB-INF/web.xml"), "x");
  EXPECT_EQ(read_file(out_ / "a/c"), "c");
}

TEST_F(Archive, TakesTheLaterOfTwoEntriesWithOneName) {
  extract(save(raw_zip({{"a", "first"}, {"a", "second"}})), out_);
  EXPECT_EQ(read_file(out_ / "a"), "second");
}

TEST_F(Archive, KeepsModificationTimes) {
  const std::string extended = "UT" + little(5, 2) + "\1" + little(1'600'000'001, 4);
  extract(save(raw_zip({{"plain"}, {.name = "exact", .extra = extended}})), out_);
  struct stat status{};
  stat((out_ / "exact").c_str(), &status);
  EXPECT_EQ(status.st_mtime, 1'600'000'001);
  std::tm new_year{.tm_mday = 1, .tm_year = 120, .tm_isdst = -1};
  stat((out_ / "plain").c_str(), &status);
  EXPECT_EQ(status.st_mtime, std::mktime(&new_year));
}

TEST_F(Archive, ReadsAZipWhateverSurroundsIt) {
  const std::vector<Raw> entries = {{"a", "text"}};
  std::string commented = raw_zip(entries);
  commented.replace(commented.size() - 2, 2, little(5, 2) + "notes");
  for (const std::string& bytes :
       {kScript + raw_zip(entries), raw_zip(entries, kScript), raw_zip(entries, "", true),
        kScript + raw_zip(entries, "", true), raw_zip(entries) + "\n", commented}) {
    EXPECT_TRUE(is_complete_zip(save(bytes)));
    EXPECT_EQ(Zip(file_).read(0), "text");
  }
}

TEST_F(Archive, ReadsAZipWithNoEntries) { EXPECT_TRUE(Zip(save(raw_zip({}))).entries().empty()); }

TEST_F(Archive, RefusesEntriesThatLeaveTheFolder) {
  for (const std::string& name :
       std::vector<std::string>{"../x", "a/../../x", "..\\x", temp_ / "x"}) {
    expect_refusal(raw_zip({{"fine"}, {name}}), "outside its folder");
    EXPECT_FALSE(fs::exists(temp_ / "x"));
  }
}

TEST_F(Archive, ALinkThatStaysInsideBecomesACopy) {
  extract(save(raw_zip({{"a/first", "../b/second/f", S_IFLNK},
                        {"b/second", "../v1/", S_IFLNK},
                        {"b/nowhere", "absent", S_IFLNK},
                        {"v1/f", "text"},
                        {"v1/g", "f", S_IFLNK},
                        {"v10/other", "other"}})),
          out_);
  std::map<std::string, std::string> files;
  for (const auto& entry : fs::recursive_directory_iterator(out_)) {
    EXPECT_FALSE(entry.is_symlink());
    if (!entry.is_directory()) files[entry.path().lexically_relative(out_)] = read_file(entry);
  }
  EXPECT_EQ(files, (std::map<std::string, std::string>{{"a/first", "text"},
                                                       {"b/second/f", "text"},
                                                       {"b/second/g", "text"},
                                                       {"v1/f", "text"},
                                                       {"v1/g", "text"},
                                                       {"v10/other", "other"}}));
}

TEST_F(Archive, RefusesLinksThatLeaveOrCircle) {
  for (const char* target : {"../..", "/etc", "b/../../../x"}) {
    expect_refusal(raw_zip({{"a/up", target, S_IFLNK}}),
                   "a/up is a symbolic link that leads outside");
  }
  expect_refusal(raw_zip({{"a/up", "..", S_IFLNK}}), "leads in a circle");
  expect_refusal(raw_zip({{"a", "b", S_IFLNK}, {"b", "a/c", S_IFLNK}}), "leads in a circle");
}

TEST_F(Archive, WhatLinksStandForCountsAgainstTheLimits) {
  std::vector<Raw> entries{{"0/file"}};
  for (int level = 1; level < 30; ++level) {
    for (const char* name : {"/a", "/b"}) {
      entries.push_back({std::to_string(level) + name, "../" + std::to_string(level - 1), S_IFLNK});
    }
  }
  expect_refusal(raw_zip(entries), "limits.archive_entries", {.entries = 5000});
}

TEST_F(Archive, RefusesAFileThatIsAlsoAFolder) {
  expect_refusal(raw_zip({{"a"}, {"a.txt"}, {"a/b"}}), "a is both a file and a folder");
}

TEST_F(Archive, RefusesWhatPassesALimit) {
  const std::string bytes = Jar().file("a", std::string(1 << 20, 0)).file("b", "b").bytes();
  expect_refusal(bytes, "more than 1 entries", {.entries = 1});
  expect_refusal(raw_zip({{"a/b/c/d"}}), "limits.archive_entries", {.entries = 3});
  expect_refusal(raw_zip({{"a/b/c/d"}}), "nested more than 2 deep", {.nesting = 2});
  EXPECT_NO_THROW(
      extract(save(raw_zip({{"a/b/c"}, {"a/b/d"}})), temp_ / "fits", {.entries = 4, .nesting = 2}));
  expect_refusal(bytes, "more than 1048576 bytes", {.bytes = 1 << 20});
  expect_refusal(bytes, "zip bomb", {.ratio_from = 1000});
}

TEST_F(Archive, HoldsAnEntryToItsStatedSize) {
  std::string bytes = Jar().file("a", std::string(1 << 20, 0)).bytes();
  bytes.replace(bytes.rfind("PK\1\2") + 24, 4, little(10, 4));
  EXPECT_THAT([&] { extract(save(bytes), out_); }, ThrowsMessage<Error>(HasSubstr("is damaged")));
  EXPECT_LE(fs::file_size(out_ / "a"), 10);
}

TEST_F(Archive, NamesADamagedEntry) {
  std::string bytes = raw_zip({{"a.txt", "payload"}});
  bytes[bytes.find("payload")] = 'P';
  EXPECT_TRUE(is_complete_zip(save(bytes)));
  EXPECT_THAT([&] { Zip(file_).read(0); },
              ThrowsMessage<Error>(HasSubstr("shop.war is damaged (a.txt: CRC error)")));
}

TEST_F(Archive, NamesAnEncryptedEntry) {
  save(raw_zip({{.name = "a.txt", .data = "secret", .flags = 1}}));
  EXPECT_THAT([&] { Zip(file_).read(0); }, ThrowsMessage<Error>(HasSubstr("is encrypted")));
}

TEST_F(Archive, NoBeginningOfAWarIsCompleteEvenIfItEndsInAJar) {
  const std::string war = raw_zip({{"a.jar", raw_zip({{"x", "y"}})}, {"b.jar", raw_zip({})}});
  for (const std::string& whole : {war, kScript + war}) {
    for (std::size_t size = 0; size < whole.size(); ++size) {
      EXPECT_FALSE(is_complete_zip(save(whole.substr(0, size)))) << size;
      EXPECT_THROW(Zip{file_}, Incomplete) << size;
    }
    EXPECT_TRUE(is_complete_zip(save(whole)));
  }
}

TEST_F(Archive, TellsOtherFilesFromIncompleteOnes) {
  EXPECT_THROW(Zip(save(std::string(4096, 0))), Incomplete);
  expect_refusal("<html>404</html>", "is not a zip archive");
  EXPECT_FALSE(is_complete_zip(temp_.path()));
  EXPECT_FALSE(is_complete_zip(temp_ / "absent"));
  EXPECT_THAT([&] { Zip(temp_ / "absent"); }, ThrowsMessage<Error>(HasSubstr("No such file")));
}

TEST_F(Archive, AnyChangedByteGivesTheRightDataOrAnError) {
  const std::string text(200, 't');
  const std::string whole = Jar().file("a", text).bytes();
  for (std::size_t at = 0; at < whole.size(); ++at) {
    std::string bytes = whole;
    bytes[at] = static_cast<char>(~bytes[at]);
    try {
      EXPECT_EQ(Zip(save(bytes)).read(0), text) << at;
    } catch (const Error& error) {
      EXPECT_THAT(error.what(), HasSubstr("shop.war"));
    }
  }
}

TEST_F(Archive, ThreadsReadOneZipAfterItsFileIsGone) {
  Jar jar;
  for (char c = 'a'; c <= 'z'; ++c) jar.file({c}, std::string(20'000, c));
  const Zip zip(save(jar.bytes()));
  fs::remove(file_);
  std::atomic<int> right = 0;
  std::vector<std::jthread> threads(8);
  for (auto& thread : threads) {
    thread = std::jthread([&] {
      for (std::size_t i = 0; i < 26; ++i) {
        right += zip.read(i) == std::string(20'000, zip.entries()[i].name[0]);
      }
    });
  }
  threads.clear();
  EXPECT_EQ(right, 8 * 26);
}

}  // namespace
}  // namespace cattery::archive
