#include "loaders/classfile/describe.h"

#include <gmock/gmock.h>

#include <set>
#include <sstream>

#include "tests/support/archives.h"
#include "tests/support/files.h"
#include "tests/support/process.h"

namespace cattery::classfile {
namespace {

namespace fs = std::filesystem;

std::set<fs::path> installed_jdks() {
  std::set<fs::path> found;
  for (const fs::path& jdk : fs::directory_iterator("/usr/lib/jvm")) {
    if (exists(jdk / "bin/javap")) found.insert(canonical(jdk));
  }
  return found;
}

// The two tools space their operands differently.
std::string squeezed(std::string text) {
  std::erase_if(text, [](char c) { return c == ' ' || c == ',' || c == '{' || c == ':'; });
  return text;
}

std::string instructions_in(const boost::json::value& described) {
  std::string text;
  for (const auto& method : described.at("methods").as_array()) {
    const auto* code = method.at("attributes").as_object().if_contains("Code");
    if (!code) continue;
    for (const auto& each : code->at("instructions").as_array()) {
      text += std::to_string(each.at("offset").to_number<int>());
      text += each.at("name").as_string().subview();
      text += each.at("operands").as_string().subview();
    }
  }
  return squeezed(text);
}

std::string instructions_by_javap(const fs::path& jdk, const std::vector<std::string>& files) {
  std::vector<std::string> command{jdk / "bin/javap", "-c", "-p"};
  command.insert(command.end(), files.begin(), files.end());
  std::istringstream lines(test::run_program(command).out);
  std::string text;
  for (std::string line; std::getline(lines, line);) {
    const std::string label = squeezed(line.substr(0, line.find(':')));
    const bool is_number = !label.empty() && label.find_first_not_of("-0123456789") == label.npos;
    if (line.find(':') != line.npos && (is_number || label == "default")) {
      text += line.substr(0, line.find("//"));
    }
  }
  return squeezed(text);
}

TEST(Describe, ReadsEveryClassOfJavaBaseAndAgreesWithJavap) {
  ASSERT_FALSE(installed_jdks().empty());
  for (const fs::path& jdk : installed_jdks()) {
    SCOPED_TRACE(jdk);
    const test::TempDir folder;
    test::run_program({jdk / "bin/jimage", "extract", "--include", "regex:/java.base/.*class",
                       "--dir", folder.path(), jdk / "lib/modules"});
    std::set<fs::path> files;
    for (const auto& entry : fs::recursive_directory_iterator(folder.path())) {
      if (entry.path().extension() == ".class") files.insert(entry);
    }
    ASSERT_GT(files.size(), 5000);

    std::vector<std::string> sample;
    std::string ours;
    int count = 0;
    for (const fs::path& file : files) {
      const std::string bytes = test::read_file(file);
      boost::json::value described;
      ASSERT_NO_THROW(described = describe(parse(bytes))) << file;
      if (count++ % 20 != 0) continue;
      sample.push_back(file);
      ours += instructions_in(described);
    }
    const std::string theirs = instructions_by_javap(jdk, sample);
    const std::size_t same = std::ranges::mismatch(ours, theirs).in1 - ours.begin();
    EXPECT_GT(same, 100'000);
    EXPECT_EQ(ours.substr(same, 80), theirs.substr(same, 80));
  }
}

TEST(Describe, DamageGivesAFormatErrorOrADescription) {
  const std::string sound = test::class_bytes("fixtures.inspect.Basket");
  int refused = 0;
  for (std::size_t at = 0; at < sound.size(); ++at) {
    std::string bytes = sound;
    bytes[at] = static_cast<char>(~bytes[at]);
    try {
      describe(parse(bytes));
    } catch (const FormatError&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 100);
}

}  // namespace
}  // namespace cattery::classfile
