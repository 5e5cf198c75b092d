#include "tests/e2e/sessions/scene.h"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

namespace cattery::test {
namespace {

std::unique_ptr<Server> shared_server;
int last_app = 0;

// The rest of each line that has `text`.
std::vector<std::string> lines_after(const std::string& log, const std::string& text) {
  std::vector<std::string> rests;
  std::istringstream lines(log);
  for (std::string line; std::getline(lines, line);) {
    const std::size_t at = line.find(text);
    if (at != std::string::npos) rests.push_back(line.substr(at + text.size()));
  }
  return rests;
}

}  // namespace

War Scene::war() { return War().classes("fixtures.sessions"); }

std::string Scene::run(const std::string& steps) {
  return take(server_.get(fmt::format("/{}/run?{}", app_, steps), {{"Cookie", cookie}}));
}

std::string Scene::finish(PausedRequest& request) { return take(request.finish()); }

std::string Scene::take(const Response& response) {
  EXPECT_EQ(response.status, 200);
  if (!response.cookie().empty()) cookie = response.cookie();
  return response.body;
}

PausedRequest Scene::pause(const std::string& before, const std::string& after) {
  const std::string name = fmt::format("{}-pause-{}", app_, ++pauses_);
  Connection connection = server_.connect();
  connection.send(
      fmt::format("GET /{}/run?{}{}pause:{},{} HTTP/1.1\r\nHost: a\r\nCookie: {}\r\n\r\n", app_,
                  before, before.empty() ? "" : ",", name, after, cookie));
  EXPECT_TRUE(server_.logs("paused at " + name + "."));
  return {std::move(connection), server_.home() / name};
}

void Scene::admin(const std::string& action) const {
  EXPECT_EQ(server_.admin("POST", fmt::format("/api/apps/{}/{}", app_, action)).status, 200);
}

void Scene::await_unloaded(int generations) const {
  boost::json::value retired;
  EXPECT_TRUE(eventually([&] {
    retired = server_.admin("POST", "/api/retired/collect").json();
    return generations == std::ranges::count_if(retired.as_array(), [&](const auto& each) {
             return each.at("app").as_string() == app_ && each.at("state") == "unloaded";
           });
  })) << retired;
}

std::string Scene::events() const {
  std::string events;
  for (const std::string& event : lines_after(server_.log(), " " + app_ + ": event ")) {
    events += (events.empty() ? "" : ", ") + event;
  }
  return events;
}

int Scene::logged(const std::string& text) const {
  return static_cast<int>(lines_after(server_.log(), " " + app_ + ": " + text).size());
}

std::filesystem::path Scene::file() const {
  return server_.home() / "work/apps" / app_ / "sessions.json";
}

SharedScene::SharedScene() : scene(server(), fmt::format("app{}", ++last_app)) {
  server().configure(fmt::format("deploy: {{strategy: {}}}", GetParam()));
  server().deploy(scene.app(), Scene::war());
}

void SharedScene::SetUpTestSuite() {
  shared_server = std::make_unique<Server>();
  shared_server->start();
}

void SharedScene::TearDownTestSuite() { shared_server.reset(); }

Server& SharedScene::server() { return *shared_server; }

std::string strategy_name(const testing::TestParamInfo<std::string>& info) {
  return info.param == "overlap" ? "Overlap" : "StopFirst";
}

}  // namespace cattery::test
