#pragma once

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <string>

#include "tests/support/daemon.h"
#include "tests/support/server.h"

namespace cattery::test {

using testing::HasSubstr;

// Debian's redis-server, with a password. What it has answered for survives a kill.
class Redis : public Daemon {
 public:
  Redis() { start(); }

  void start();
  // What redis-cli prints.
  std::string ask(std::vector<std::string> command) const;
  // The section `sessions`, with `more` keys.
  std::string yaml(const std::string& more = "") const;
};

// Two servers with the app "shop" of fixtures.sessions, and one client of it.
class Cluster : public testing::Test {
 protected:
  static War war() { return War().classes("fixtures.sessions"); }
  void start(Server& node, const std::string& more = "");
  void start_both();

  // The steps are fixtures.sessions.Script's. Gives the body of a 200, or else the status.
  std::string run(const Server& node, const std::string& steps);
  // Returns once the request has taken the steps `before`.
  Connection pause(const Server& node, const std::string& before, const std::string& after) const;
  static void resume(const Server& node) { write_file(node.home() / "go", ""); }
  std::string key() const { return "cattery:shop/" + cookie.substr(cookie.find('=') + 1); }
  // How often the two logs have `text`.
  int logged(const std::string& text) const;

  Redis redis;
  Server a;
  Server b;
  std::string cookie;
};

}  // namespace cattery::test
