#include <gmock/gmock.h>

#include "loaders/linkage/check.h"
#include "tests/support/archives.h"
#include "tests/support/files.h"

namespace cattery::linkage {
namespace {

using classpath::ClassPathIndex;
using delegation::Loader;
using delegation::Policy;
using test::Jar;
using test::War;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Jar holding(std::initializer_list<const char*> paths, const std::string& content = "") {
  Jar jar;
  for (const char* path : paths) jar.file(path, content);
  return jar;
}

std::vector<std::string> review(const War& war, const Policy& policy = {},
                                const Jar& lib = holding({"README"})) {
  const test::TempDir home;
  war.write_folder(home / "app");
  lib.write(home / "lib.jar");
  holding({"jakarta/servlet/Servlet.class"}).write(home / "common.jar");
  const Policy above{.order = delegation::Order::parent_first};
  const auto common = std::make_shared<Loader>(
      ClassPathIndex::of_locations({home / "common.jar"}, 17), above, nullptr);
  const auto shared = std::make_shared<Loader>(ClassPathIndex::of_locations({home / "lib.jar"}, 17),
                                               above, common, Loader::Sight::common_api);
  std::vector<std::string> texts;
  for (const Finding& finding :
       check_class_path({ClassPathIndex::of_app(home / "app", 17), policy, shared})) {
    texts.push_back(finding.text());
  }
  return texts;
}

TEST(ClassPath, ABundledServletApiIsOneFinding) {
  const Jar api = holding({"jakarta/servlet/Servlet.class"});
  const Jar jstl = holding({"jakarta/servlet/jsp/jstl/Config.class"});
  EXPECT_THAT(review(War().lib("a.jar", api).lib("b.jar", api).lib("c.jar", jstl)),
              ElementsAre(HasSubstr("Servlet API in WEB-INF/lib/a.jar, WEB-INF/lib/b.jar is")));
}

TEST(ClassPath, APairOfJarsIsOneFindingIfTheirClassesDiffer) {
  const auto twin = [](const char* content) {
    return holding({"a/A.class", "a/B.class", "module-info.class", "LICENSE"}, content);
  };
  EXPECT_THAT(review(War().lib("1.jar", twin("x")).lib("2.jar", twin("x"))), IsEmpty());
  EXPECT_THAT(review(War().lib("1.jar", twin("x")).lib("2.jar", twin("y"))),
              ElementsAre(HasSubstr(
                  "WEB-INF/lib/1.jar and WEB-INF/lib/2.jar both hold 2 classes, "
                  "such as a.A, in different forms; the app gets the copy in WEB-INF/lib/1.jar")));
}

TEST(ClassPath, ASplitWithTheSharedLoaderIsExplained) {
  const War cart = War().file("WEB-INF/classes/shop/Cart.class", "");
  const Jar both = holding({"shop/Cart.class"});
  EXPECT_THAT(review(cart, {}, both), ElementsAre(HasSubstr("gets the copy in WEB-INF/classes")));
  EXPECT_THAT(review(cart, {.order = delegation::Order::parent_first}, both),
              ElementsAre(AllOf(HasSubstr("gets the copy in /"), HasSubstr("Shared libraries"))));
  EXPECT_THAT(review(cart, {.hidden = {"shop"}}, both), IsEmpty());
  EXPECT_THAT(
      review(cart, {}, holding({"META-INF/services/shop.Cart"})),
      ElementsAre(AllOf(HasSubstr("lib.jar provides shop.Cart"), HasSubstr("WEB-INF/classes"))));
}

}  // namespace
}  // namespace cattery::linkage
