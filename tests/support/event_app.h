#pragma once

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <memory>
#include <string>

#include "tests/support/server.h"

namespace cattery::test {

// Tests that share a server, and whose apps have a servlet of fixtures.servlet.common.Cases at /do.
class EventAppTest : public testing::Test {
 public:
  static void TearDownTestSuite() { server.reset(); }

 protected:
  static void start(const War& war, std::string_view yaml = "") {
    server = std::make_unique<Server>();
    server->configure(yaml).start().deploy("app", war);
  }

  // Waits for the app's next events.
  static std::string events(int count, std::string_view app = "app") {
    return server->get(fmt::format("/{}/do/events?count={}", app, count)).body;
  }

  // Waits until there are that many retired generations, with all their loaders collected.
  static bool unloads(int count) {
    return eventually([&] {
      const boost::json::value retired = server->admin("POST", "/api/retired/collect").json();
      return std::ranges::count_if(retired.as_array(), [](const boost::json::value& generation) {
               return generation.at("state") == "unloaded";
             }) == count;
    });
  }

  void TearDown() override {
    if (HasFailure()) std::cerr << server->log();
  }

  static inline std::unique_ptr<Server> server;
};

}  // namespace cattery::test
