#pragma once

#include <sys/types.h>

#include <cstdint>
#include <string>
#include <vector>

#include "tests/support/files.h"

namespace cattery::test {

// Another server that a test runs on loopback, such as Redis. It is killed with its owner.
class Daemon {
 public:
  Daemon();
  Daemon(const Daemon&) = delete;
  ~Daemon() { kill(); }

  // A free one, and a folder, for its command.
  std::uint16_t port() const { return port_; }
  const std::filesystem::path& folder() const { return folder_.path(); }

  // Returns once it takes connections.
  void start(const std::vector<std::string>& command);
  void kill();
  // A frozen one takes connections, and answers none.
  void freeze() const;
  void thaw() const;

 private:
  TempDir folder_;
  std::uint16_t port_ = 0;
  pid_t pid_ = 0;
};

}  // namespace cattery::test
