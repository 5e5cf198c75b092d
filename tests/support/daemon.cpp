#include "tests/support/daemon.h"

#include <gtest/gtest.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <utility>

#include "tests/support/client.h"
#include "tests/support/process.h"

namespace cattery::test {

Daemon::Daemon() {
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  const int socket = ::socket(AF_INET, SOCK_STREAM, 0);
  EXPECT_EQ(::bind(socket, reinterpret_cast<sockaddr*>(&address), size), 0);
  EXPECT_EQ(::getsockname(socket, reinterpret_cast<sockaddr*>(&address), &size), 0);
  ::close(socket);
  port_ = ntohs(address.sin_port);
}

void Daemon::start(const std::vector<std::string>& command) {
  pid_ = spawn(command, {}, folder_ / "log", folder_ / "log");
  const bool listens = eventually([this] {
    try {
      return has_ended(pid_) || (Connection(port_), true);
    } catch (const std::exception&) {
      return false;
    }
  });
  if (listens && !has_ended(pid_)) return;
  throw std::runtime_error(command[0] + " did not start:\n" + read_file(folder_ / "log"));
}

void Daemon::kill() {
  if (pid_ == 0) return;
  ::kill(pid_, SIGKILL);
  exit_code_of(std::exchange(pid_, 0));
}

void Daemon::freeze() const {
  ::kill(pid_, SIGSTOP);
  ::waitpid(pid_, nullptr, WUNTRACED);  // Its threads may run on until then.
}

void Daemon::thaw() const { ::kill(pid_, SIGCONT); }

}  // namespace cattery::test
