#include <gmock/gmock.h>

#include <boost/json/parse.hpp>

#include "tests/support/server.h"

namespace cattery::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

constexpr const char* kBasket = "fixtures.inspect.Basket";

TEST(Inspect, PrintsAClassFile) {
  const TempDir folder;
  write_file(folder / "Basket.class", class_bytes(kBasket));
  const std::string text = run_cattery({"inspect", folder / "Basket.class"}).out;
  for (const char* part :
       {"version: 61.0", "access: static final", R"(ConstantValue: "ding\x07\n")",
        R"(@fixtures.inspect.Basket$Label(names={"a", "b"}, sizes={}))",
        "LineNumberTable:", "RuntimeInvisibleTypeAnnotations:", "StackMapTable:"}) {
    EXPECT_THAT(text, HasSubstr(part));
  }
  for (const char* row : {"iinc_w +2, 1000", "lookupswitch +-1: [0-9]+, 500: [0-9]+, default:",
                          "invokeinterface +#[0-9]+, 1 +java/util/List.size", "total +I +2"}) {
    EXPECT_THAT(text, ContainsRegex(row));
  }
  EXPECT_EQ(text.find('\a'), std::string::npos);
}

TEST(Inspect, FindsInAWarTheCopyThatTheAppWouldLoad) {
  const TempDir folder;
  const std::string file = folder / "shop.war";
  const auto described = [&](const std::string& name) {
    return boost::json::parse(run_cattery({"inspect", file, name, "--json"}).out);
  };
  War war;
  war.lib("b.jar", Jar().classes(kBasket)).lib("a.jar", Jar().classes(kBasket)).write(file);
  EXPECT_EQ(described(kBasket).at("source").as_string(),
            file + "!/WEB-INF/lib/a.jar!/fixtures/inspect/Basket.class");
  EXPECT_EQ(described("fixtures/inspect/Basket$Label.class")
                .at_pointer("/methods/1/attributes/AnnotationDefault"),
            "{1, 2}");
  war.classes(kBasket).write(file);
  EXPECT_EQ(described(kBasket).at("source").as_string(),
            file + "!/WEB-INF/classes/fixtures/inspect/Basket.class");
  EXPECT_THAT(described("Basket").at("error").as_string().c_str(), HasSubstr("with its package"));
}

TEST(Inspect, SaysWhatIsWrongWithItsInput) {
  const TempDir folder;
  write_file(folder / "Cut.class", class_bytes(kBasket).substr(0, 200));
  Jar().classes(kBasket).write(folder / "a.jar");
  for (const auto& [file, cause] : {std::pair{"Cut.class", "it ends too early"},
                                    {"a.jar", "Name a class"},
                                    {"Gone.class", "No such file"}}) {
    const CommandResult result = run_cattery({"inspect", folder / file});
    EXPECT_EQ(result.exit_code, 1);
    EXPECT_THAT(result.err, HasSubstr(cause));
  }
}

}  // namespace
}  // namespace cattery::test
