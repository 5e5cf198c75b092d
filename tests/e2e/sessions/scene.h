#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "tests/support/server.h"

namespace cattery::test {

// A request that waits in its generation.
class PausedRequest {
 public:
  PausedRequest(Connection connection, std::filesystem::path signal)
      : connection_(std::move(connection)), signal_(std::move(signal)) {}

  void resume() const { write_file(signal_, ""); }
  Response receive() { return connection_.receive(); }
  Response finish() {
    resume();
    return receive();
  }

 private:
  Connection connection_;
  std::filesystem::path signal_;
};

// One app, and one client with a session in it. Steps are those of fixtures.sessions.Script.
class Scene {
 public:
  Scene(Server& server, std::string app) : server_(server), app_(std::move(app)) {}

  static War war();

  // Each keeps the cookie that it is given.
  std::string run(const std::string& steps);
  std::string finish(PausedRequest& request);
  // Returns once the request has taken the steps `before`.
  PausedRequest pause(const std::string& before, const std::string& after);

  void admin(const std::string& action) const;
  void await_unloaded(int generations) const;
  // What its listeners have heard since the server started, each with the generation's number.
  std::string events() const;
  // How often the log has `text` after the app's name.
  int logged(const std::string& text) const;
  std::filesystem::path file() const;

  const std::string& app() const { return app_; }

  std::string cookie;

 private:
  std::string take(const Response& response);

  Server& server_;
  std::string app_;
  int pauses_ = 0;
};

// Each test has an app of its own in one server. The parameter is the strategy.
class SharedScene : public testing::TestWithParam<std::string> {
 protected:
  SharedScene();
  static void SetUpTestSuite();
  static void TearDownTestSuite();

  static Server& server();

  Scene scene;
};

std::string strategy_name(const testing::TestParamInfo<std::string>& info);

}  // namespace cattery::test
