#include "server/heapdump/paths.h"

#include <gmock/gmock.h>

#include "tests/server/heapdump/dump_builder.h"
#include "tests/support/files.h"

namespace cattery::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

enum : DumpBuilder::Id {
  kLoaderClass = 1,
  kLinkClass,
  kArrayClass,
  kReferenceClass,
  kSoftClass,
  kWeakClass,
  kCartClass,
  kRegistryClass,
  kLoader,
  kCart,
};

constexpr std::int64_t kLoaderId = 77;
constexpr auto kCartsClass = "its class -> class shop.Cart";
constexpr auto kCartsLoader = "its loader -> cattery.loader.WebappClassLoader";

// A loader, and an object of one of its classes. Nothing leads to them yet.
class Paths : public testing::Test {
 protected:
  Paths() {
    dump.type(kLoaderClass, "cattery/loader/WebappClassLoader", 0, 0, {"parent", "id"});
    dump.type(kLinkClass, "lib/Link", 0, 0, {"next", "other"});
    dump.type(kArrayClass, "[[Llib/Link;", 0, 0, {});
    dump.type(kReferenceClass, "java/lang/ref/Reference", 0, 0, {"referent", "discovered"});
    dump.type(kSoftClass, "java/lang/ref/SoftReference", kReferenceClass, 0, {"timestamp"});
    dump.type(kWeakClass, "lib/WeakEntry", kReferenceClass, 0, {"referent"});
    dump.type(kCartClass, "shop/Cart", 0, kLoader, {});
    dump.instance(kLoader, kLoaderClass, {0, kLoaderId});
    dump.instance(kCart, kCartClass, {});
  }

  void register_as(const std::map<std::string, DumpBuilder::Id>& statics) {
    dump.type(kRegistryClass, "lib/Registry", 0, 0, {}, statics);
    dump.jdk_class(kRegistryClass);
  }

  std::map<std::int64_t, heapdump::Path> search(const std::string& bytes) const {
    write_file(folder / "dump", bytes);
    return heapdump::find_paths(folder / "dump", {kLoaderId, kLoaderId + 1});
  }

  heapdump::Path path() const { return search(dump.bytes())[kLoaderId]; }

  DumpBuilder dump;
  TempDir folder;
};

TEST_F(Paths, TakesTheShorterOfTwoWaysAndSurvivesCycles) {
  dump.instance(103, kLinkClass, {kCart, 101});
  dump.instance(102, kLinkClass, {103, 101});
  dump.instance(101, kLinkClass, {102, 100});
  dump.array(100, kArrayClass, {0, 101, kCart});
  register_as({{"a", 101}, {"b", 100}});
  EXPECT_THAT(path().steps, ElementsAre("the JDK -> class lib.Registry",
                                        "static field lib.Registry.b -> lib.Link[][]",
                                        "element [2] -> shop.Cart", kCartsClass, kCartsLoader));
}

TEST_F(Paths, TellsLoadersApartById) {
  dump.instance(100, kLoaderClass, {0, 5});
  dump.instance(101, kLoaderClass, {0, kLoaderId + 1});
  register_as({{"serving", 100}, {"retired", 101}});
  const auto paths = search(dump.bytes());
  ASSERT_EQ(paths.size(), 1U);
  EXPECT_THAT(paths.at(kLoaderId + 1).steps.back(), HasSubstr("Registry.retired"));
}

TEST_F(Paths, AWeakReferentIsNoEdge) {
  dump.instance(100, kWeakClass, {0, kCart, kCart});
  register_as({{"a", 100}});
  EXPECT_THAT(path().steps, IsEmpty());
}

TEST_F(Paths, ASubclassesOwnFieldIsAnEdgeWhateverItsName) {
  dump.instance(100, kWeakClass, {kCart, 0, 0});
  register_as({{"a", 100}});
  EXPECT_THAT(path().steps, Contains("field lib.WeakEntry.referent -> shop.Cart"));
}

TEST_F(Paths, ASoftReferentCountsOnlyWithoutAStrongPath) {
  dump.instance(100, kSoftClass, {0, kCart, 0});
  register_as({{"a", 100}});
  EXPECT_THAT(path().steps, Contains("soft reference -> shop.Cart"));

  for (DumpBuilder::Id id = 101; id < 110; ++id) dump.instance(id, kLinkClass, {id + 1, 0});
  dump.instance(110, kLinkClass, {0, kCart});
  dump.jni_global(101);
  EXPECT_THAT(path().steps, Contains("field lib.Link.other -> shop.Cart"));
}

TEST_F(Paths, AHoldLikeTheCompilersHidesNoOtherPath) {
  dump.jni_global(kLoader);
  EXPECT_TRUE(path().may_be_passing);
  EXPECT_THAT(path().steps,
              ElementsAre("JNI global reference -> cattery.loader.WebappClassLoader"));

  dump.jni_global(kCart);
  EXPECT_FALSE(path().may_be_passing);
  EXPECT_THAT(path().steps,
              ElementsAre("JNI global reference -> shop.Cart", kCartsClass, kCartsLoader));
}

TEST_F(Paths, NamesTheFrameOfALocalVariable) {
  dump.local(kCart, kLinkClass, "walk");
  EXPECT_EQ(path().steps.at(0),
            "local variable of thread \"\" in lib.Link.walk(Source.java:12) -> shop.Cart");
}

TEST_F(Paths, TheClassTableAddsEdgesButIsNoRoot) {
  dump.array(100, kArrayClass, {100, kLinkClass, kCart, 0});
  dump.jni_global(100);
  EXPECT_THAT(path().steps, IsEmpty());

  dump.jdk_class(kLinkClass);
  EXPECT_THAT(path().steps, Contains("field java.lang.Class.classValueMap -> shop.Cart"));
}

TEST_F(Paths, LeavesOutTheMiddleOfAVeryLongPath) {
  for (DumpBuilder::Id id = 100; id < 100'099; ++id) dump.instance(id, kLinkClass, {id + 1, 0});
  dump.instance(100'099, kLinkClass, {kCart, 0});
  register_as({{"head", 100}});
  const std::vector<std::string> steps = path().steps;
  ASSERT_EQ(steps.size(), 52U);
  EXPECT_EQ(steps[1], "static field lib.Registry.head -> lib.Link");
  EXPECT_EQ(steps[26], "(99953 more)");
  EXPECT_EQ(steps.back(), kCartsLoader);
}

TEST_F(Paths, RefusesADumpThatIsCutOffAnywhere) {
  register_as({{"a", kCart}});
  const std::string whole = dump.bytes();
  for (std::size_t size = 0; size + 8 < whole.size(); size += 7) {
    EXPECT_THAT([&] { search(whole.substr(0, size)); },
                testing::ThrowsMessage<std::runtime_error>(HasSubstr("The dump cannot be read")));
  }
}

TEST_F(Paths, RefusesAnObjectWithoutAClass) {
  dump.instance(100, 999, {});
  register_as({{"a", 100}});
  EXPECT_THROW(path(), std::runtime_error);
}

}  // namespace
}  // namespace cattery::test
