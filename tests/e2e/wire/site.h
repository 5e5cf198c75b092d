#pragma once

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "tests/support/certificates.h"
#include "tests/support/process.h"
#include "tests/support/server.h"

namespace cattery::test {

// The app of tests/fixtures/wire, at /app, on a server with HTTPS.
struct Site {
  // `http` and `https` are more lines for those sections of the config.
  void start(const War& war, std::string_view http = "", std::string_view https = "") {
    authority.issue("/CN=first").install(server.home());
    server.configure(fmt::format("http:\n{}https:\n  listen: 127.0.0.1:0\n{}", http, https));
    server.start().deploy("app", War(war).classes("fixtures.wire"));
  }

  std::string plain(std::string_view path) const {
    return fmt::format("http://127.0.0.1:{}/app{}", server.port(), path);
  }
  std::string secure(std::string_view path) const {
    return fmt::format("https://127.0.0.1:{}/app{}", server.https_port(), path);
  }

  // What it prints, then its complaints.
  std::string curl(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), {"curl", "-q", "-sS", "--noproxy", "*", "--max-time", "60",
                                         "--cacert", authority.certificate()});
    const CommandResult result = run_program(arguments);
    return result.out + result.err;
  }

  Authority authority;
  Server server;
};

}  // namespace cattery::test
