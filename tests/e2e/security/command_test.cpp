#include <pty.h>
#include <unistd.h>

#include <array>
#include <boost/algorithm/string/replace.hpp>

#include "tests/e2e/security/office.h"

namespace cattery::test {
namespace {

// `input` is a format for printf.
CommandResult hash_password(const std::string& input, const Words& arguments = {}) {
  Words command{"sh", "-c", R"(printf "$0" | "$@")", input, cattery_binary(), "hash-password"};
  command.insert(command.end(), arguments.begin(), arguments.end());
  return run_program(command);
}

// All that a terminal shows while `answers` are typed at the prompts.
std::string type_passwords(const Words& answers) {
  const std::string binary = cattery_binary();
  int terminal = -1;
  const pid_t pid = ::forkpty(&terminal, nullptr, nullptr, nullptr);
  if (pid == 0) ::_exit(::execl(binary.c_str(), "cattery", "hash-password", nullptr));
  std::string screen;
  std::array<char, 256> buffer{};
  auto next = answers.begin();
  for (ssize_t size = 0; (size = ::read(terminal, buffer.data(), buffer.size())) > 0;) {
    screen.append(buffer.data(), size);
    if (screen.ends_with(": ") && next != answers.end()) {
      const std::string line = *next++ + "\n";
      EXPECT_EQ(::write(terminal, line.data(), line.size()), std::ssize(line));
    }
  }
  ::close(terminal);
  exit_code_of(pid);
  return screen;
}

TEST(HashPassword, PrintsWhatTheConfigTakesHoweverTheLineWasSaved) {
  const std::string plain = hash_password(" a pässword").out;
  const std::string both =
      hash_password(R"(\357\273\277 a pässword\r\n)", {"--user", "boss", "--realm", "A: \"b\""})
          .out;
  Server server;
  server.configure("security:\n  users:\n    clerk:\n      password: " + plain +
                   "    boss:" + boost::replace_all_copy("\n" + both, "\n", "\n      "));
  server.start().deploy("app", office_war(login_xml("DIGEST", "A: \"b\"")));
  for (const std::string name : {"clerk", "boss"}) {
    EXPECT_EQ(server.get("/app/open/login?password=+a+p%C3%A4ssword&name=" + name).body,
              "ok|" + name + "|DIGEST");
  }
  EXPECT_EQ(run_program({"curl", "-q", "-s", "--noproxy", "*", "--digest", "-u", "boss: a pässword",
                         fmt::format("http://127.0.0.1:{}/app/open/authenticate", server.port())})
                .out,
            "boss|DIGEST");
}

TEST(HashPassword, AsksTwiceAtATerminalWithoutEcho) {
  EXPECT_THAT(type_passwords({"secret", "secret"}),
              testing::StartsWith("Password: \r\nAgain: \r\nscrypt:"));
  EXPECT_THAT(type_passwords({"secret", "secrte"}), HasSubstr("The two passwords differ"));
}

TEST(HashPassword, RefusesWhatCannotBeAPassword) {
  EXPECT_THAT(hash_password("\\n").err, HasSubstr("is empty"));
  const CommandResult lines = hash_password("one\\ntwo\\n");
  EXPECT_EQ(lines.exit_code, 1);
  EXPECT_THAT(lines.err, HasSubstr("line break"));
  EXPECT_THAT(hash_password("caf\\351").err, HasSubstr("is not UTF-8"));
  EXPECT_EQ(hash_password("secret", {"--user", "clerk"}).exit_code, 2);
}

TEST(HashPassword, RefusesAPasswordAsAnArgumentWithoutQuotingIt) {
  const CommandResult result = hash_password("", {"secret"});
  EXPECT_EQ(result.exit_code, 2);
  EXPECT_THAT(result.err, testing::AllOf(HasSubstr("standard input"), Not(HasSubstr("secret"))));
}

TEST(HashPassword, IsTheWayOutOfAPlainPasswordInTheConfig) {
  for (const char* user : {"{password: secret}", "{digests: [secret]}"}) {
    Server server;
    server.configure(fmt::format("security: {{users: {{clerk: {}}}}}", user));
    const CommandResult result = run_cattery({"run", "--home", server.home()});
    EXPECT_EQ(result.exit_code, 1);
    EXPECT_THAT(result.err,
                testing::AllOf(HasSubstr("cattery hash-password"), Not(HasSubstr("secret"))));
  }
}

}  // namespace
}  // namespace cattery::test
