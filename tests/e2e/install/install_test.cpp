#include <unistd.h>

#include <boost/algorithm/string/replace.hpp>
#include <regex>

#include "tests/support/probe.h"

namespace cattery::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

std::string output_of(const std::vector<std::string>& command) {
  const CommandResult result = run_program(command);
  if (result.exit_code != 0) throw std::runtime_error(command[0] + ": " + result.out + result.err);
  return result.out;
}

// Both packages, unpacked where any user can read them.
class Install : public testing::Test {
 protected:
  static void SetUpTestSuite() {
    folder = std::make_unique<TempDir>();
    fs::permissions(folder->path(), fs::perms::others_exec, fs::perm_options::add);
    output_of({"cpack", "--config", build_dir() / "CPackConfig.cmake", "-B", *folder / "packages"});
    fs::create_directory(tarball());
    for (const fs::path& file : fs::directory_iterator(*folder / "packages")) {
      if (file.extension() == ".deb") output_of({"dpkg-deb", "--raw-extract", file, deb()});
      if (file.extension() == ".gz")
        output_of({"tar", "xf", file, "--strip-components=1", "-C", tarball()});
    }
  }
  static void TearDownTestSuite() { folder.reset(); }

  static fs::path deb() { return *folder / "deb"; }
  static fs::path tarball() { return *folder / "any place"; }

  static std::vector<std::string> commands() {
    const std::string help = output_of({tarball() / "bin/cattery", "--help"});
    const std::regex line("\n  ([a-z][a-z-]*) ");
    return {std::sregex_token_iterator(help.begin(), help.end(), line, 1), {}};
  }

  static inline std::unique_ptr<TempDir> folder;
};

TEST_F(Install, EachServesAWarForAnOrdinaryUserWithNothingOfTheBuild) {
  fs::create_symlink(tarball() / "bin/cattery", *folder / "link");
  for (const fs::path& binary : {deb() / "usr/bin/cattery", *folder / "link"}) {
    Server server;
    server.set_command({binary});
    if (::geteuid() == 0) {
      output_of({"chown", "-R", "65534", server.home().parent_path()});
      server.set_command({"setpriv", "--reuid=65534", "--regid=65534", "--clear-groups",
                          "--pdeathsig=KILL", "env", "-C", server.home(), binary});
    }
    server.start().deploy("shop", probe_war("1").file("index.jsp", "<%= 6 * 7 %>"));
    EXPECT_EQ(server.get("/shop/probe/version").body, "1");
    EXPECT_EQ(server.get("/shop/").body, "42");
    EXPECT_THAT(server.get("/shop/probe/property?java.class.path").body,
                testing::StartsWith(folder->path()));
    EXPECT_NE(server.get("/shop/probe/property?user.name").body, "root");
    EXPECT_EQ(server.stop(), 0);
    for (const fs::path& tree : {build_dir(), source_dir()}) {
      EXPECT_THAT(output_of({"readelf", "--dynamic", binary}) + server.log(),
                  testing::Not(HasSubstr(tree)));
    }
  }
}

TEST_F(Install, TheDebianPackageHasItsConfigItsUnitAndItsNeeds) {
  EXPECT_EQ(read_file(deb() / "etc/cattery/cattery.yaml"),
            read_file(source_dir() / "conf/cattery.yaml"));
  EXPECT_EQ(read_file(deb() / "DEBIAN/conffiles"), "/etc/cattery/cattery.yaml\n");
  EXPECT_THAT(read_file(deb() / "DEBIAN/control"),
              testing::AllOf(HasSubstr("libxml2"), HasSubstr("java17-runtime-headless")));
  EXPECT_THAT(read_file(deb() / "usr/lib/systemd/system/cattery.service"),
              HasSubstr("ExecStart=/usr/bin/cattery run"));
  EXPECT_FALSE(fs::exists(tarball() / "etc"));
}

TEST_F(Install, TheNoticeNamesEveryJarOfOthers) {
  const std::string notice = read_file(tarball() / "share/doc/cattery/NOTICE");
  for (const fs::path& jar : fs::directory_iterator(tarball() / "lib/cattery/common")) {
    const std::string name = jar.stem();
    EXPECT_THAT(notice, HasSubstr(name.substr(0, name.rfind('-'))));
  }
}

TEST_F(Install, TheManPageAndTheCompletionKnowEveryCommand) {
  const auto complete = [](const std::string& words) {
    return output_of({"bash", "-c",
                      R"(source "$0" && COMP_WORDS=("$1" )" + words +
                          R"() && COMP_CWORD=$((${#COMP_WORDS[@]} - 1)) &&
                                       _cattery "$1" && echo "${COMPREPLY[*]}")",
                      tarball() / "share/bash-completion/completions/cattery",
                      tarball() / "bin/cattery"});
  };
  const std::string page =
      boost::replace_all_copy(read_file(tarball() / "share/man/man1/cattery.1"), "\\-", "-");
  ASSERT_GT(commands().size(), 10);
  for (const std::string& command : commands()) {
    EXPECT_THAT(page, testing::ContainsRegex("\n\\.BI? " + command));
    EXPECT_THAT(complete(command.substr(0, 2)), HasSubstr(command));
  }
  EXPECT_EQ(complete("deploy --h"), "--help --home\n");
  EXPECT_EQ(complete("deploy shop"), "\n");
}

}  // namespace
}  // namespace cattery::test
