#include "server/unload/compilers.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string>
#include <thread>
#include <vector>

namespace cattery::unload {
namespace {

// JVMTI hides the compilers' threads, so the kernel is asked. It cuts their names at 15 bytes.
constexpr std::string_view kCompiler = " CompilerThre) ";

// Such as "412 (C2 CompilerThre) R ...". Empty for a thread that has ended.
std::string kernel_status_of(const std::filesystem::path& task) {
  std::string line;
  std::getline(std::ifstream(task / "stat"), line);
  return line;
}

bool is_compiling(const std::filesystem::path& task) {
  return kernel_status_of(task).find(std::string(kCompiler) + "R") != std::string::npos;
}

}  // namespace

void await_idle_compilers(std::chrono::milliseconds limit) {
  const auto deadline = std::chrono::steady_clock::now() + limit;
  std::vector<std::filesystem::path> compilers;
  std::error_code unreadable;
  for (const auto& task : std::filesystem::directory_iterator("/proc/self/task", unreadable)) {
    if (kernel_status_of(task).find(kCompiler) != std::string::npos) compilers.push_back(task);
  }
  // A compiler also sleeps through each of the JVM's own short pauses, so one look is not enough.
  for (int quiet = 0; quiet < 3 && std::chrono::steady_clock::now() < deadline;) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    quiet = std::ranges::any_of(compilers, is_compiling) ? 0 : quiet + 1;
  }
}

}  // namespace cattery::unload
