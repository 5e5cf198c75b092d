#include "server/cli/scratch.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <system_error>

#include "server/deploy/files.h"

namespace cattery::cli {
namespace {

// A process of its own, since the JVM may end this one at any point, and so may Ctrl-C.
[[noreturn]] void sweep_after(int lifeline, const std::filesystem::path& folder) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) std::signal(signal, SIG_IGN);
  char nothing = 0;
  while (::read(lifeline, &nothing, 1) < 0 && errno == EINTR) continue;
  deploy::discard_tree(folder);
  ::_exit(0);
}

}  // namespace

Scratch::Scratch() {
  const char* variable = std::getenv("TMPDIR");
  const auto parent = std::filesystem::absolute(variable && *variable ? variable : "/tmp");
  std::string name = parent / "cattery-XXXXXX";
  if (!::mkdtemp(name.data())) {
    throw std::system_error(errno, std::generic_category(),
                            "Point TMPDIR at a folder to unpack in. " + parent.string());
  }
  path_ = std::filesystem::canonical(name);

  std::array<int, 2> ends{};
  sweeper_ = ::pipe2(ends.data(), O_CLOEXEC) == 0 ? ::fork() : -1;
  if (sweeper_ < 0) {
    const int error = errno;
    deploy::discard_tree(path_);
    throw std::system_error(error, std::generic_category(), "A process cannot be started");
  }
  ::close(ends.at(sweeper_ == 0 ? 1 : 0));
  if (sweeper_ == 0) sweep_after(ends[0], path_);
  lifeline_ = ends[1];
}

Scratch::~Scratch() {
  ::close(lifeline_);
  ::waitpid(sweeper_, nullptr, 0);
}

}  // namespace cattery::cli
