#include "tests/support/process.h"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <thread>

#include "tests/support/files.h"

namespace cattery::test {
namespace {

namespace fs = std::filesystem;

std::vector<char*> as_argv(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

pid_t spawn(std::vector<std::string> arguments, std::vector<std::string> environment,
            const fs::path& out, const fs::path& err) {
  for (char** each = environ; *each; ++each) environment.emplace_back(*each);
  const std::vector<char*> argv = as_argv(arguments);
  const std::vector<char*> envp = as_argv(environment);
  const fs::path folder = out.parent_path();
  write_file(out, "");
  write_file(err, "");
  const pid_t pid = ::fork();
  if (pid != 0) return pid;
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  ::dup2(::open(out.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC), STDOUT_FILENO);
  ::dup2(::open(err.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC), STDERR_FILENO);
  if (::chdir(folder.c_str()) == 0) ::execvpe(argv[0], argv.data(), envp.data());
  ::_exit(127);
}

bool has_ended(pid_t pid) {
  siginfo_t info{};
  return ::waitid(P_PID, pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

int exit_code_of(pid_t pid) {
  if (!eventually([&] { return has_ended(pid); })) {
    ADD_FAILURE() << "A program did not end.";
    ::kill(pid, SIGKILL);
  }
  int status = 0;
  ::waitpid(pid, &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

bool eventually(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return true;
}

CommandResult run_program(const std::vector<std::string>& arguments,
                          const std::vector<std::string>& environment) {
  const TempDir output;
  const int code = exit_code_of(spawn(arguments, environment, output / "out", output / "err"));
  return {code, read_file(output / "out"), read_file(output / "err")};
}

}  // namespace cattery::test
