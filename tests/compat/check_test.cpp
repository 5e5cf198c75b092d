#include <algorithm>
#include <sstream>

#include "tests/compat/real_app.h"

namespace cattery::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

constexpr std::size_t kScreenWidth = 120;
constexpr std::size_t kScreenHeight = 50;

std::size_t rows_on_screen(const std::string& text) {
  std::size_t rows = 0;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) rows += 1 + line.size() / kScreenWidth;
  return rows;
}

class Check : public testing::TestWithParam<std::string> {};

TEST_P(Check, FindsNoErrorAndFitsOnAScreen) {
  const CommandResult result = run_cattery({"check", locate_war(GetParam())});
  EXPECT_EQ(result.exit_code, 0) << result.err;
  EXPECT_THAT(result.out, AllOf(HasSubstr(": no errors and "), Not(HasSubstr("in no classes"))));
  EXPECT_LE(rows_on_screen(result.out), kScreenHeight) << result.out;
}

std::string name_of_test(const testing::TestParamInfo<std::string>& war) {
  std::string name = war.param;
  std::ranges::replace(name, '-', '_');
  return name;
}

INSTANTIATE_TEST_SUITE_P(Quick, Check,
                         testing::Values("examples", "jersey", "jolokia-agent-war", "journal-boot4",
                                         "jspwiki-war"),
                         name_of_test);
INSTANTIATE_TEST_SUITE_P(Other, Check,
                         testing::Values("hawtio-default", "journal-boot2", "journal-boot3",
                                         "struts2-showcase", "wicket"),
                         name_of_test);

TEST(Guava, AnOldVersionThatSortsFirstBreaksACallerOfTheNewOne) {
  War war;
  const auto pack = [&](const std::string& jar) {
    war.file("WEB-INF/lib/" + jar, read_file(build_dir() / "jars/examples" / jar));
  };
  war.file("WEB-INF/classes/conflict/Cart.class",
           read_file(build_dir() / "java/guava-caller/conflict/Cart.class"));
  pack("guava-33.5.0-jre.jar");
  pack("failureaccess-1.0.3.jar");
  const TempDir folder;
  war.write(folder / "shop.war");
  EXPECT_THAT(run_cattery({"check", folder / "shop.war"}).out,
              HasSubstr("no errors and no warnings"));

  pack("guava-19.0.jar");
  war.write(folder / "shop.war");
  const CommandResult result = run_cattery({"check", folder / "shop.war"});
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_THAT(result.out.substr(0, result.out.find('\n')),
              AllOf(HasSubstr("error: NoSuchMethodError: conflict.Cart"),
                    HasSubstr("checkArgument(boolean, String, int)"), HasSubstr("guava-19.0.jar"),
                    HasSubstr("guava-33.5.0-jre.jar")));
  EXPECT_LE(rows_on_screen(result.out), kScreenHeight) << result.out;

  Server server;
  server.start().deploy("shop", war);
  EXPECT_EQ(server.get("/shop/cart").status, 500);
  EXPECT_TRUE(
      server.logs("java.lang.NoSuchMethodError: 'void com.google.common.base.Preconditions"));
}

}  // namespace
}  // namespace cattery::test
