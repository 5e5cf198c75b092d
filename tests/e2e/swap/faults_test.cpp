// A kill, or a full disk, at every change that a deploy makes to a file. Each point has an app of
// its own, so that one server and one restart cover them all: see tests/faults/file_faults.cpp.
#include <algorithm>
#include <map>

#include "tests/e2e/swap/swap.h"

namespace cattery::test {
namespace {

enum class Change { put, first_put, war_file, folder, rollback, undeploy };

struct Scene {
  std::string name;
  Change change;
  std::string fault;  // "freeze" or "full".
  std::string strategy = "overlap";
};

void PrintTo(const Scene& scene, std::ostream* out) { *out << scene.name; }

std::string app_at(int point) { return fmt::format("point_{}", point); }

War two_files(const std::string& version) {
  return War().file("a.txt", version).file("b/c.txt", version);
}

// Every app has the releases "older" and "old" to begin with, unless it is a new one.
class Faults : public SwapTest, public testing::WithParamInterface<Scene> {
 protected:
  static bool is(Change change) { return GetParam().change == change; }
  static bool has_folders() { return is(Change::folder) || is(Change::undeploy); }
  static std::string before() { return is(Change::first_put) ? "none" : "old"; }
  static std::string after() {
    return is(Change::rollback) ? "older" : is(Change::undeploy) ? "none" : "new";
  }

  void write_release(const fs::path& folder, int point, const std::string& version) const {
    if (!has_folders()) return write_file(folder / (app_at(point) + ".war"), wars_.at(version));
    two_files(version).write_folder(folder / app_at(point));
  }

  // The release that both files come from, "none", or else what is wrong.
  std::string served(int point) const {
    const Response first = server.get("/" + app_at(point) + "/a.txt");
    const Response second = server.get("/" + app_at(point) + "/b/c.txt");
    if (first.status == 404 && second.status == 404) return "none";
    return first.body == second.body ? first.body : first.body + " and " + second.body;
  }

  void set_up(int first, int last) const {
    if (is(Change::first_put)) return;
    for (int point = first; point <= last; ++point) {
      const fs::path kept = server.home() / "work/apps" / app_at(point);
      write_release(kept / "releases/1", point, "older");
      write_release(kept / "releases/2", point, "old");
      write_file(kept / "releases.json", R"({"current":2,"previous":1,"source":"","hung":""})");
      write_release(webapps(""), point, "old");
    }
    for (int point = first; point <= last; ++point) {
      ASSERT_TRUE(eventually([&] { return served(point) == "old"; }));
    }
  }

  // The connection of the admin's call, if the change is one.
  std::optional<Connection> change(int point) const {
    write_file(signs_ / fmt::format("{}.{}", point, GetParam().fault), "");
    const std::string target = "/api/apps/" + app_at(point);
    if (is(Change::put) || is(Change::first_put)) return send_admin("PUT", target, wars_.at("new"));
    if (is(Change::rollback)) return send_admin("POST", target + "/rollback");
    if (is(Change::undeploy)) return send_admin("DELETE", target);
    write_release(webapps(""), point, "new");
    return std::nullopt;
  }

  int changes_made(int point) const {
    const fs::path count = signs_ / fmt::format("{}.count", point);
    return fs::exists(count) ? static_cast<int>(fs::file_size(count)) : 0;
  }

  // Asks the admin endpoint, since a frozen stop-first would hold a request for ever.
  bool has_finished(int point) const {
    const Response app = server.admin("GET", "/api/apps/" + app_at(point));
    if (app.status == 404) return is(Change::undeploy) && !has_first_generation(point);
    if (is(Change::first_put)) return app.json().at("generation") == 1;
    return app.json().at("generation") == 2 && !has_first_generation(point);
  }

  bool has_first_generation(int point) const {
    return fs::exists(server.home() / "work/generations" / (app_at(point) + "-1"));
  }

  int count_points() const {
    set_up(0, 0);
    if (std::optional<Connection> call = change(0)) {
      EXPECT_LT(call->receive().status, 300);
    }
    EXPECT_TRUE(eventually([&] { return has_finished(0); }));
    return changes_made(0);
  }

  // With a full disk the server lives on, and what it says must be what it does.
  std::string outcome_with_full_disk(int point, std::optional<Connection>& call) const {
    if (!call) {
      EXPECT_TRUE(
          eventually([&] { return !last_error(app_at(point)).empty() || has_finished(point); }));
      return last_error(app_at(point)).empty() ? after() : before();
    }
    const Response response = call->receive();
    if (response.status < 300) return after();
    EXPECT_THAT(response.body, HasSubstr("No space left on device"));
    return before();
  }

  void expect_no_litter(const std::set<std::string>& apps) const {
    std::set<std::string> entries;
    for (const std::string& app : apps) entries.insert(has_folders() ? app : app + ".war");
    EXPECT_EQ(names_in(webapps("")), entries);
    EXPECT_EQ(names_in(server.home() / "work/apps"), apps);
    EXPECT_TRUE(fs::is_empty(server.home() / "work/uploads"));
    EXPECT_TRUE(eventually(
        [&] { return names_in(server.home() / "work/generations").size() == apps.size(); }));
    for (const std::string& app : apps) {
      const fs::path kept = server.home() / "work/apps" / app;
      EXPECT_THAT(names_in(kept), ElementsAre("releases", "releases.json")) << app;
      EXPECT_EQ(names_in(kept / "releases").size(), is(Change::first_put) ? 1U : 2U) << app;
    }
  }

  const TempDir signs_;
  const std::map<std::string, std::string> wars_{{"older", two_files("older").bytes()},
                                                 {"old", two_files("old").bytes()},
                                                 {"new", two_files("new").bytes()}};
};

TEST_P(Faults, LeaveTheOldOrTheNewReleaseWhole) {
  const bool is_by_file = is(Change::war_file) || is(Change::folder);
  const bool is_kill = GetParam().fault == "freeze";
  server.configure(fmt::format("deploy: {{strategy: {}}}", GetParam().strategy));
  server.launch({"LD_PRELOAD=" + (build_dir() / "tests/libfile-faults.so").string(),
                 "FILE_FAULTS=" + signs_.path().string()});
  // One more, so that the last app meets no fault.
  const int points = count_points() + 1;
  ASSERT_GT(points, 10);
  set_up(1, points);
  std::map<int, std::optional<Connection>> calls;
  for (int point = 1; point <= points; ++point) calls.emplace(point, change(point));

  std::map<int, std::string> promised;
  for (auto& [point, call] : calls) {
    SCOPED_TRACE(app_at(point));
    if (is_kill) {
      const int at = point;
      ASSERT_TRUE(eventually([&] { return changes_made(at) >= at || has_finished(at); }));
    } else {
      promised[point] = outcome_with_full_disk(point, call);
      // Under stop-first, there may have been no room to unpack the old release again.
      const bool is_down = GetParam().strategy == "stop-first" && promised[point] == before() &&
                           status(app_at(point)).at("state") == "failed";
      EXPECT_EQ(served(point), is_down ? "none" : promised[point]);
    }
  }
  server.stop(SIGKILL);

  server.start();
  std::set<std::string> apps;
  std::set<std::string> outcomes;
  for (int point = 0; point <= points; ++point) {
    SCOPED_TRACE(app_at(point));
    // The user's own file is still there, and is deployed in the end.
    if (is_by_file) {
      EXPECT_THAT(served(point), testing::Not("none"));
      EXPECT_TRUE(eventually([&] { return served(point) == "new"; }));
      EXPECT_EQ(server.admin("POST", "/api/apps/" + app_at(point) + "/rollback").status, 200);
      EXPECT_EQ(served(point), "old");
    } else if (promised.contains(point)) {
      EXPECT_EQ(served(point), promised[point]);
    }
    const std::string outcome = served(point);
    outcomes.insert(outcome);
    if (outcome != "none") apps.insert(app_at(point));
    if (outcome != "none" && (is(Change::put) || is(Change::first_put))) {
      EXPECT_TRUE(read_file(webapps(app_at(point) + ".war")) == wars_.at(outcome));
    }
  }
  if (!is_by_file) {
    EXPECT_EQ(outcomes, std::set({before(), after()}));
  }
  expect_no_litter(apps);
}

std::vector<Scene> scenes() {
  std::vector<Scene> all;
  for (const auto& [words, fault] : {std::pair("kill_in_", "freeze"), {"full_disk_in_", "full"}}) {
    const std::string prefix = words;
    all.push_back({prefix + "put", Change::put, fault});
    all.push_back({prefix + "put_under_stop_first", Change::put, fault, "stop-first"});
    all.push_back({prefix + "first_put", Change::first_put, fault});
    all.push_back({prefix + "war_file", Change::war_file, fault});
    all.push_back({prefix + "folder", Change::folder, fault});
    all.push_back({prefix + "rollback", Change::rollback, fault});
    all.push_back({prefix + "undeploy", Change::undeploy, fault});
  }
  return all;
}

INSTANTIATE_TEST_SUITE_P(Swap, Faults, testing::ValuesIn(scenes()),
                         [](const auto& each) { return each.param.name; });

}  // namespace
}  // namespace cattery::test
