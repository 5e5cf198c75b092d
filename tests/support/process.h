#pragma once

#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

// Other programs. The first argument is looked for on PATH, and `environment` holds NAME=value.
namespace cattery::test {

// Asks until `condition` holds. False if it still does not after a minute.
bool eventually(const std::function<bool()>& condition);

struct CommandResult {
  int exit_code = 0;
  std::string out;
  std::string err;
};

// Runs it to its end.
CommandResult run_program(const std::vector<std::string>& arguments,
                          const std::vector<std::string>& environment = {});

// It runs in the folder of `out`, and is killed if the test program dies.
pid_t spawn(std::vector<std::string> arguments, std::vector<std::string> environment,
            const std::filesystem::path& out, const std::filesystem::path& err);
bool has_ended(pid_t pid);
// Waits for its end.
int exit_code_of(pid_t pid);

}  // namespace cattery::test
