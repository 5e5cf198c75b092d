#pragma once

#include <sys/types.h>

#include <csignal>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "tests/support/archives.h"
#include "tests/support/client.h"
#include "tests/support/files.h"
#include "tests/support/process.h"

namespace cattery::test {

// The one in build/bin that CATTERY_BINARY names; by default the optimised one.
std::string cattery_binary();
// For what depends on how much memory the server takes.
std::string optimised_binary();

// Runs cattery_binary() to its end. `environment` holds NAME=value.
CommandResult run_cattery(std::vector<std::string> arguments,
                          const std::vector<std::string>& environment = {});

// The real binary, in a home of its own, on free loopback ports and under -Xcheck:jni. It runs on
// the JDK that JAVA_HOME names. The test fails if the server crashes, misuses JNI or alarms a
// sanitizer, and a failed test prints its log.
class Server {
 public:
  // Not yet started, so that the home can be filled.
  explicit Server(const std::string& folder = "home");
  ~Server();

  const std::filesystem::path& home() const { return home_; }

  // Writes conf/cattery.yaml. The listen addresses are added, so `yaml` writes any keys of `http`
  // and `admin` in block style.
  Server& configure(std::string_view yaml);
  // The JDK's own agents hold more than -Xcheck:jni likes.
  void allow_many_local_references() { counts_references_ = false; }
  // What starts it, such as {"prlimit", "--nofile=100", cattery_binary()}.
  void set_command(std::vector<std::string> command) { command_ = std::move(command); }
  // Returns once it listens. `environment` holds NAME=value.
  Server& launch(std::vector<std::string> environment = {});
  // Returns once /readyz answers 200.
  Server& start();
  // Returns the exit code.
  int stop(int signal = SIGTERM);
  void signal(int signal) const;
  int wait();

  // PUT /api/apps/NAME. deploy() throws unless it succeeds.
  void deploy(std::string_view name, const War& war) const;
  Response try_deploy(std::string_view name, const War& war) const;

  // Each on a new connection.
  Response get(std::string_view target, const Headers& headers = {}) const;
  Response request(std::string_view method, std::string_view target, const Headers& headers = {},
                   std::string_view body = {}) const;
  // With the token.
  Response admin(std::string_view method, std::string_view target,
                 std::string_view body = {}) const;

  Connection connect() const { return Connection(port_); }
  std::uint16_t port() const { return port_; }
  std::uint16_t https_port() const { return https_port_; }  // If the config has https.listen.
  std::uint16_t admin_port() const { return admin_port_; }
  std::string token() const;
  pid_t pid() const { return pid_; }
  std::size_t peak_resident_mb() const;

  // Its standard error and output since it was last started.
  std::string log() const;
  // Waits for `text` in the log.
  bool logs(std::string_view text) const;

 private:
  TempDir above_home_;
  std::filesystem::path home_;
  TempDir output_;
  std::vector<std::string> command_{cattery_binary()};
  bool counts_references_ = true;
  pid_t pid_ = 0;
  std::uint16_t port_ = 0;
  std::uint16_t https_port_ = 0;
  std::uint16_t admin_port_ = 0;
};

}  // namespace cattery::test
