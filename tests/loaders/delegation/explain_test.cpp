#include "loaders/delegation/explain.h"

#include <gmock/gmock.h>

#include "tests/support/archives.h"
#include "tests/support/files.h"

namespace cattery::delegation {
namespace {

using classpath::ClassPathIndex;
using testing::ElementsAre;

// A JDK that has one class and one resource.
struct SmallJvm final : Witness {
  std::optional<Place> loaded(const std::string&) const override { return noted; }
  std::vector<std::string> system_class(const std::string& name) const override {
    return system_resource(name);
  }
  std::vector<std::string> system_resource(const std::string& path) const override {
    if (path == "jdk.Thing" || path == "log.xml") return {"jrt:/base"};
    return {};
  }

  std::optional<Place> noted;
};

class Explain : public testing::Test {
 protected:
  Explain() {
    test::Jar all;
    for (const char* path : {"shop/Cart.class", "shop/Cart$Line.class", "jdk/Thing.class",
                             "jakarta/servlet/Filter.class", "log.xml"}) {
      all.file(path, "");
    }
    test::War().lib("own.jar", all).write_folder(home_ / "app");
    all.file("META-INF/services/api.Plug", "shop.Cart").write(home_ / "lib.jar");
    all.write(home_ / "common.jar");
  }

  Explanation why(std::string_view typed, const Policy& policy = {}) const {
    const Policy above{.order = Order::parent_first};
    const auto common = std::make_shared<Loader>(
        ClassPathIndex::of_locations({home_ / "common.jar"}, 17), above, nullptr);
    const auto shared =
        std::make_shared<Loader>(ClassPathIndex::of_locations({home_ / "lib.jar"}, 17), above,
                                 common, Loader::Sight::common_api);
    return explain({ClassPathIndex::of_app(home_ / "app", 17), policy, shared}, typed, jvm_);
  }

  // The winner's loader, then each other copy's with its reason.
  std::vector<std::string> copies(std::string_view typed, const Policy& policy = {}) const {
    const Explanation found = why(typed, policy);
    std::vector<std::string> texts{found.winner ? found.winner->loader : "nobody"};
    for (const auto& copy : found.shadowed) {
      texts.push_back(copy.place.loader + (copy.is_hidden ? " hidden: " : ": ") + copy.reason);
    }
    return texts;
  }

  static constexpr const char* kServers =
      "common hidden: apps cannot see the server's own libraries";
  test::TempDir home_;
  SmallJvm jvm_;
};

TEST_F(Explain, ReadsANameAsPeopleTypeIt) {
  for (const char* typed : {"shop.Cart$Line", "shop.Cart.Line", "shop/Cart$Line",
                            "shop.Cart$Line.class", "/WEB-INF/classes/shop/Cart$Line.class"}) {
    EXPECT_EQ(why(typed).name, "shop.Cart$Line") << typed;
  }
  EXPECT_TRUE(why("shop.Absent").is_class);
  for (const char* typed : {"log.xml", "absent.xml", "META-INF/services/shop.Absent", "", "."}) {
    EXPECT_FALSE(why(typed).is_class) << typed;
  }
  EXPECT_THAT(why("old.cart.class").similar, ElementsAre("shop.Cart"));
}

TEST_F(Explain, NamesTheSettingThatDecides) {
  EXPECT_THAT(copies("shop.Cart"),
              ElementsAre("app", "shared: loader.delegation is child-first", kServers));
  EXPECT_THAT(copies("shop.Cart", {.parent_first = {"shop"}}),
              ElementsAre("shared", "app: loader.parent_first lists shop", kServers));
  EXPECT_THAT(copies("shop.Cart", {.order = Order::parent_first, .child_first = {"shop"}}),
              ElementsAre("app", "shared: loader.child_first lists shop", kServers));
  EXPECT_THAT(copies("shop.Cart", {.hidden = {"shop"}}),
              ElementsAre("app", "shared hidden: loader.hidden lists shop", kServers));
  EXPECT_THAT(copies("jakarta.servlet.Filter", {.hidden = {"jakarta"}}),
              ElementsAre("common", "shared: the server's libraries answer before the shared ones",
                          "app: the server's copy comes first, whatever the settings"));
  EXPECT_THAT(
      copies("META-INF/services/api.Plug", {.hidden = {"shop"}}),
      ElementsAre("nobody", "shared hidden: it lists no provider that the app can see", kServers));
}

TEST_F(Explain, TheJdksClassesComeFirstAndItsResourcesWithTheParents) {
  EXPECT_EQ(why("jdk.Thing").step, Step::system);
  EXPECT_EQ(why("log.xml").step, Step::self);
  const Explanation found = why("log.xml", {.order = Order::parent_first});
  EXPECT_EQ(found.step, Step::parent);
  EXPECT_EQ(found.winner->loader, "shared");
  EXPECT_EQ(found.shadowed.at(0).place, (Place{"system", "jrt:/base"}));
  EXPECT_EQ(found.stages.at(2).outcome, Explanation::Outcome::skipped);
  EXPECT_EQ(found.stages.at(4).step, Step::self);
}

TEST_F(Explain, AGeneratedClassShadowsItsFile) {
  jvm_.noted = Place{"app", ""};
  EXPECT_EQ(why("shop.Cart").step, Step::loaded);
  EXPECT_EQ(copies("shop.Cart").at(1),
            "app: a class of that name was defined before it was asked for");
}

}  // namespace
}  // namespace cattery::delegation
