#include <boost/json/parse.hpp>
#include <regex>

#include "tests/support/probe.h"

namespace cattery::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

class Commands : public ProbeTest {
 protected:
  CommandResult cattery(std::vector<std::string> arguments) const {
    arguments.insert(arguments.end(), {"--home", server.home()});
    return run_cattery(arguments);
  }

  TempDir files;
};

TEST_F(Commands, ShowAnUploadsProgressOnATerminalOnly) {
  server.start();
  probe_war("1").write(files / "shop.war");
  const CommandResult shown =
      run_program({"script", "--quiet", "--return", "--command",
                   fmt::format("'{}' deploy '{}' --home '{}'", cattery_binary(),
                               (files / "shop.war").string(), server.home().string()),
                   files / "typescript"});
  EXPECT_THAT(shown.out, HasSubstr("[####################] 100%  0.0 of 0.0 MB sent"));
  EXPECT_THAT(shown.out, HasSubstr("\r\033[Kshop is serving /shop as generation 1."));
  EXPECT_THAT(cattery({"deploy", files / "shop.war"}).err, testing::Not(HasSubstr("\r")));
}

TEST_F(Commands, EachHasHelpWithAnExample) {
  const std::string overview = run_cattery({"--help"}).out;
  const std::regex line("\n  ([a-z][a-z-]*) ");
  const std::vector<std::string> names{
      std::sregex_token_iterator(overview.begin(), overview.end(), line, 1), {}};
  ASSERT_GT(names.size(), 10);
  for (const std::string& name : names) {
    const CommandResult help = run_cattery({name, "--help"});
    EXPECT_EQ(help.exit_code, 0);
    EXPECT_THAT(help.out, HasSubstr("For example:\n  cattery " + name));
  }
}

TEST_F(Commands, DriveAnAppThroughItsLife) {
  server.start();
  EXPECT_EQ(cattery({"list"}).out, "No app is deployed.\n");
  probe_war("1").write(files / "shop.war");
  probe_war("2").write(files / "build 2.war");
  EXPECT_EQ(cattery({"deploy", files / "shop.war"}).out,
            "shop is serving /shop as generation 1.\n");
  EXPECT_EQ(cattery({"deploy", files / "build 2.war", "--name", "a#b"}).exit_code, 0);
  EXPECT_EQ(version("/a/b"), "2");

  EXPECT_EQ(cattery({"reload", "shop"}).out, "shop is serving /shop as generation 2.\n");
  EXPECT_EQ(cattery({"stop", "shop"}).out, "shop is stopped.\n");
  EXPECT_THAT(cattery({"list"}).out,
              ContainsRegex("a#b +/a/b +serving +1 .*\nshop +/shop +stopped +2 "));
  EXPECT_EQ(boost::json::parse(cattery({"start", "shop", "--json"}).out).at("generation"), 3);
  EXPECT_EQ(cattery({"undeploy", "a#b"}).out, "a#b is undeployed.\n");
  EXPECT_EQ(boost::json::parse(cattery({"list", "--json"}).out).as_array().size(), 1U);

  const CommandResult leaks = cattery({"leaks"});
  EXPECT_THAT(leaks.out, ContainsRegex("shop +1-2 +unloaded"));
  EXPECT_EQ(leaks.exit_code, 0);
}

TEST_F(Commands, FindTheServerByUrlAndToken) {
  server.start();
  const std::vector<std::string> list{"list", "--url",
                                      fmt::format("http://127.0.0.1:{}/", server.admin_port())};
  EXPECT_EQ(run_cattery(list, {"CATTERY_TOKEN=" + server.token() + "\n"}).exit_code, 0);
  EXPECT_THAT(run_cattery(list, {"CATTERY_TOKEN=wrong"}).err,
              HasSubstr("did not accept the token"));
  EXPECT_THAT(run_cattery(list).err, HasSubstr("CATTERY_TOKEN"));
}

TEST_F(Commands, AFailureExitsWithOneAndSaysWhy) {
  EXPECT_THAT(cattery({"list"}).err, HasSubstr("No server has run in"));
  server.start();
  write_file(files / "shop.war", "no zip");
  const CommandResult refused = cattery({"deploy", files / "shop.war"});
  EXPECT_EQ(refused.exit_code, 1);
  EXPECT_THAT(refused.err, HasSubstr("shop.war not deployed"));
  EXPECT_THAT(cattery({"deploy", files / "absent.war"}).err, HasSubstr("absent.war is no file"));
  EXPECT_TRUE(boost::json::parse(cattery({"stop", "none", "--json"}).out).at("error").is_string());

  server.stop();
  const CommandResult unanswered = cattery({"list"});
  EXPECT_EQ(unanswered.exit_code, 1);
  EXPECT_THAT(unanswered.err, HasSubstr("Is the server running?"));
}

TEST_F(Commands, WrongUsageExitsWithTwo) {
  EXPECT_EQ(run_cattery({}).exit_code, 2);
  EXPECT_EQ(run_cattery({"lst"}).exit_code, 2);
  EXPECT_EQ(run_cattery({"reload"}).exit_code, 2);
  EXPECT_EQ(run_cattery({"--help"}).exit_code, 0);
}

}  // namespace
}  // namespace cattery::test
