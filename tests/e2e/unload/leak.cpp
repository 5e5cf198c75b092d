#include "tests/e2e/unload/leak.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/json/serialize.hpp>

namespace cattery::test {

void LeakScene::start(const std::string& yaml) {
  Jar().classes("fixtures.leaks.shared").write(server.home() / "lib/library.jar");
  server.configure(yaml).start().deploy("judge", war());
}

War LeakScene::war() { return War().classes("fixtures.leaks"); }

int LeakScene::java_version() const { return std::stoi(server.get("/judge/leak/java").body); }

void LeakScene::step(const std::string& app, const std::string& step,
                     const std::string& argument) const {
  EXPECT_EQ(server.get(fmt::format("/{}/leak/{}?{}", app, step, argument)).body, "done") << step;
}

boost::json::value LeakScene::plant_and_retire(const std::string& app,
                                               const std::string& leak) const {
  server.deploy(app, war());
  step(app, "plant", leak);
  EXPECT_EQ(server.admin("DELETE", "/api/apps/" + app).status, 200);
  return server.admin("POST", "/api/retired/collect").json().as_array().back();
}

std::string LeakScene::loader_of(const std::string& app) const {
  return server.get("/judge/leak/loader?" + app).body;
}

std::string reports_of(const boost::json::value& retired, const std::string& repair) {
  std::string lines;
  for (const boost::json::value& each : retired.at("repairs").as_array()) {
    if (each.at("repair").as_string() == repair)
      lines += std::string(each.at("detail").as_string()) + "\n";
  }
  return lines;
}

void PrintTo(const Leak& leak, std::ostream* out) { *out << leak.fixture; }

std::string leak_name(const testing::TestParamInfo<Leak>& info) {
  std::string name =
      info.param.fixture.substr(info.param.fixture.find('$') + 1) + "_" + info.param.repair;
  std::ranges::replace(name, '-', '_');
  return name;
}

TEST_P(EachLeak, GoesWithItsRepairAndStaysWithout) {
  const Leak& leak = GetParam();
  start(fmt::format("apps: {{unrepaired: {{deploy: {{skip_repairs: [{}]}}}}}}", leak.repair));
  const int jdk = java_version();
  step("judge", "prepare", leak.fixture);

  const boost::json::value repaired = plant_and_retire("repaired", leak.fixture);
  EXPECT_EQ(loader_of("repaired"), "collected");
  EXPECT_EQ(repaired.at("state"), "unloaded");
  EXPECT_THAT(boost::json::serialize(repaired), testing::Not(testing::HasSubstr("repair failed")));
  const bool leaks_here = (jdk >= leak.first_leaking_jdk && jdk <= leak.last_leaking_jdk) ||
                          (leak.is_backported && !reports_of(repaired, leak.repair).empty());
  if (leaks_here) {
    EXPECT_THAT(reports_of(repaired, leak.repair), testing::HasSubstr(leak.reported));
  }
  step("judge", "verify");

  const boost::json::value unrepaired = plant_and_retire("unrepaired", leak.fixture);
  EXPECT_EQ(loader_of("unrepaired"), leaks_here ? "alive" : "collected") << "on JDK " << jdk;
  EXPECT_EQ(unrepaired.at("state"), leaks_here ? "leaked" : "unloaded");
  EXPECT_EQ(reports_of(unrepaired, leak.repair), "");
}

}  // namespace cattery::test
