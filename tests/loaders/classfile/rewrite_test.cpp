#include "loaders/classfile/rewrite.h"

#include <gmock/gmock.h>

#include "loaders/classfile/class_file.h"
#include "loaders/classfile/string_switch.h"
#include "tests/support/archives.h"

// That the JVM accepts and runs the results is tested in tests/e2e/javax.
namespace cattery::classfile {
namespace {

Rename replacing(const std::string& from, const std::string& to) {
  return [=](std::string_view text) -> std::optional<std::string> {
    const std::size_t at = text.find(from);
    if (at == std::string_view::npos) return std::nullopt;
    return std::string(text).replace(at, from.size(), to);
  };
}

class Rewriting : public testing::Test {
 protected:
  const std::string till = test::class_bytes("fixtures.migration.Till");
};

TEST_F(Rewriting, GivesNothingIfNothingChanges) {
  EXPECT_EQ(rewrite(till, replacing("absent", "other")), std::nullopt);
}

TEST_F(Rewriting, CanBeUndoneToTheByte) {
  const std::string moved = rewrite(till, replacing("javax.", "moved.away.")).value();
  EXPECT_NE(parse(moved).after_pool, parse(till).after_pool);  // The switches.
  EXPECT_EQ(rewrite(moved, replacing("moved.away.", "javax.")), till);
}

TEST_F(Rewriting, LeavesASwitchOnAnythingElse) {
  const std::string moved = rewrite(till, replacing("%", "percent")).value();
  EXPECT_TRUE(parse(moved).after_pool == parse(till).after_pool);
}

TEST_F(Rewriting, RedirectsTheCallsOfOneOwner) {
  const auto redirected = [&](std::string_view owner) {
    return rewrite(till, replacing("absent", ""), {{{owner, "getValue", "getThing"}}});
  };
  EXPECT_EQ(redirected("java/util/Map$Entry"), std::nullopt);
  const std::string bytes = redirected("javax/servlet/http/HttpSession").value();
  const std::size_t old_count = parse(till).pool.constants().size();
  EXPECT_EQ(parse(bytes).pool.text(old_count), "getThing");
}

TEST_F(Rewriting, RefusesWhatNoClassFileCanHold) {
  EXPECT_THROW(rewrite(till, replacing("/jsr305", std::string(70'000, 'a'))), Unfit);
  EXPECT_THROW(
      rewrite(test::class_bytes("fixtures.migration.Parts$Both"), replacing("javax/", "jakarta/")),
      Unfit);
}

TEST_F(Rewriting, RewritesOrRefusesWhicheverByteIsDamaged) {
  std::size_t refused = 0;
  const Redirect redirect{"javax/servlet/http/HttpSession", "getValue", "getThing"};
  for (std::size_t at = 0; at < till.size(); at += 3) {
    std::string damaged = till;
    damaged[at] = '\xff';
    try {
      EXPECT_TRUE(rewrite(damaged, replacing("javax.", "moved.away."), {&redirect, 1})) << at;
    } catch (const FormatError&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 100);
}

TEST(HashCode, IsJavas) {
  EXPECT_EQ(hash_code(""), 0);
  EXPECT_EQ(hash_code("polygenelubricants"), INT32_MIN);
  EXPECT_EQ(hash_code("é€"), 0xe9 * 31 + 0x20ac);
  EXPECT_EQ(hash_code("\xed\xa0\xbd\xed\xb0\x88\xc0\x80"), (0xd83d * 31 + 0xdc08) * 31);
}

}  // namespace
}  // namespace cattery::classfile
