#include <fmt/core.h>
#include <gmock/gmock.h>
#include <sys/wait.h>

#include <cstdio>

#include "tests/support/server.h"

namespace cattery::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

// scripts/run on this build, with its output and its log in one pipe.
class RunScript {
 public:
  RunScript(const std::filesystem::path& home, const std::string& options) {
    const std::string command = fmt::format(
        "echo $$; exec timeout --foreground 120 '{}/scripts/run' --prebuilt '{}' --home '{}' {} "
        "2>&1",
        source_dir().string(), build_dir().string(), home.string(), options);
    pipe_ = ::popen(command.c_str(), "re");
    if (!pipe_) throw std::runtime_error("Cannot start scripts/run");
    pid_ = std::stoi(read_until("\n"));
  }
  RunScript(const RunScript&) = delete;
  ~RunScript() {
    if (pipe_) stop();
  }

  // Or to the end, if `text` never comes.
  std::string read_until(std::string_view text) {
    std::string output;
    for (int c = 0; !output.ends_with(text) && (c = std::fgetc(pipe_)) != EOF;) {
      output += static_cast<char>(c);
    }
    return output;
  }

  int wait() {
    while (std::fgetc(pipe_) != EOF) continue;
    const int status = ::pclose(std::exchange(pipe_, nullptr));
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }

  int stop() {
    ::kill(pid_, SIGTERM);
    return wait();
  }

 private:
  std::FILE* pipe_;
  pid_t pid_;
};

std::string process_in(const std::string& page) {
  const std::size_t start = page.find("id=\"process\"");
  return page.substr(start, page.find('<', start) - start);
}

TEST(Samples, ShowTheirOwnGuavaInOneProcessAtTheUrlsThatTheScriptPrints) {
  const TempDir folder;
  RunScript script(folder / "a home", "--port 0 --admin-port 0");
  const std::string ready = "Cattery is ready:\n  http://127.0.0.1:";
  ASSERT_THAT(script.read_until(ready), HasSubstr(ready));
  const std::string urls = script.read_until("Ctrl-C");
  const auto port = static_cast<std::uint16_t>(std::stoi(urls));
  EXPECT_THAT(urls, HasSubstr(fmt::format("  http://127.0.0.1:{}/guava-19/\n", port)));
  EXPECT_THAT(urls, HasSubstr(fmt::format("  http://127.0.0.1:{}/guava-33/\n", port)));

  Connection client(port);
  const std::string older = client.request("GET", "/guava-19/").body;
  const std::string newer = client.request("GET", "/guava-33/").body;
  ASSERT_THAT(older, AllOf(HasSubstr("<h1>Guava 19.0<"), HasSubstr("/WEB-INF/lib/guava-19.0.jar"),
                           Not(HasSubstr("33.5.0"))));
  ASSERT_THAT(newer, AllOf(HasSubstr("<h1>Guava 33.5.0-jre<"),
                           HasSubstr("/WEB-INF/lib/guava-33.5.0-jre.jar")));
  EXPECT_EQ(process_in(older), process_in(newer));
  EXPECT_EQ(client.request("GET", "/guava-19/style.css").header("Content-Type"), "text/css");
  EXPECT_THAT(client.request("GET", "/").body, HasSubstr("Cattery is running"));

  RunScript second(folder / "second", fmt::format("--port {} --admin-port 0", port));
  EXPECT_THAT(second.read_until("--admin-port 0"), HasSubstr("To take free ports"));
  EXPECT_EQ(second.wait(), 1);
  EXPECT_EQ(script.stop(), 0);
}

TEST(Samples, TheScriptNamesAWrongOption) {
  const TempDir home;
  RunScript script(home.path(), "--admin-port 0 --port eighty");
  EXPECT_EQ(script.read_until("\n"), "--port takes a port number, not \"eighty\".\n");
  EXPECT_EQ(script.wait(), 2);
}

}  // namespace
}  // namespace cattery::test
