#include "tests/e2e/swap/swap.h"

namespace cattery::test {
namespace {

constexpr const char* kProbeClass = "WEB-INF/classes/fixtures/deploy/Probe.class";
constexpr const char* kLateClass = "WEB-INF/classes/fixtures/deploy/Probe$Late.class";

War with_jars(std::string_view version) {
  return probe_war(version)
      .lib("a.jar", Jar().file("a.txt", "a"))
      .lib("b.jar", Jar().file("b.txt", "b"));
}

void cut_short(const fs::path& file) { fs::resize_file(file, fs::file_size(file) / 2); }

struct Pause {
  std::string app;
  std::function<void(const fs::path&)> take_away;  // What the copy has not brought yet.
  std::string reason;
};

std::vector<Pause> pauses_of_a_replacement() {
  const auto without = [](const char* path) {
    return [path](const fs::path& app) { fs::remove_all(app / path); };
  };
  const auto inside = [](const char* path) {
    return [path](const fs::path& app) { cut_short(app / path); };
  };
  return {
      {"in-jar", inside("WEB-INF/lib/b.jar"), "b.jar is not a complete zip archive"},
      {"in-class", inside(kLateClass), "Probe$Late.class is not a whole class file"},
      {"in-xml", inside("WEB-INF/web.xml"), "WEB-INF/web.xml"},
      {"no-servlet", without(kProbeClass), "names fixtures.deploy.Probe, which is not there"},
      {"no-helper", without(kLateClass), "It has lost fixtures.deploy.Probe$Late, which"},
      {"no-xml", without("WEB-INF/web.xml"), "It has lost WEB-INF/web.xml"},
      {"no-classes", without("WEB-INF/classes"), "It has lost the classes"},
      {"no-jar", without("WEB-INF/lib/b.jar"), "The jars in WEB-INF/lib have gone from 2 to 1"},
  };
}

class HalfCopy : public SwapTest {
 protected:
  // The folder is as a copy that has paused would leave it, with no file open.
  void pause_copy(const War& war, const Pause& pause) const {
    war.write_folder(webapps(".copy"));
    pause.take_away(webapps(".copy"));
    fs::remove_all(webapps(pause.app));
    fs::rename(webapps(".copy"), webapps(pause.app));
  }

  void expect_held_back(const Pause& pause) const {
    EXPECT_TRUE(eventually([&] { return !last_error(pause.app).empty(); })) << pause.app;
    EXPECT_THAT(last_error(pause.app), HasSubstr(pause.reason));
  }
};

TEST_F(HalfCopy, AFolderThatReplacesAnotherWaitsForTheRestAlsoOverARestart) {
  const std::vector<Pause> pauses = pauses_of_a_replacement();
  for (const Pause& pause : pauses) with_jars("1").write_folder(webapps(pause.app));
  server.configure("deploy: {strategy: stop-first, copy_timeout: 10m}").start();
  for (const Pause& pause : pauses) pause_copy(with_jars("2"), pause);
  for (const Pause& pause : pauses) expect_held_back(pause);
  EXPECT_THAT(events(), testing::Not(HasSubstr("stop")));

  restart();
  for (const Pause& pause : pauses) {
    expect_held_back(pause);
    EXPECT_EQ(version("/" + pause.app), "1");
  }
  for (const Pause& pause : pauses) with_jars("2").write_folder(webapps(pause.app));
  for (const Pause& pause : pauses) EXPECT_TRUE(comes_to_serve("2", "/" + pause.app));
}

TEST_F(HalfCopy, ANewFolderWaitsForAClassThatNeitherItNorLibHas) {
  Jar().classes("fixtures.deploy.PortOwner").write(server.home() / "lib/owner.jar");
  const War war = probe_war(
      "1", "<listener><listener-class>fixtures.deploy.PortOwner</listener-class></listener>");
  const auto without_two = [](const fs::path& app) {
    fs::remove(app / "WEB-INF/classes/fixtures/deploy/PortOwner.class");
    fs::remove(app / kProbeClass);
  };
  const Pause pause{"shop", without_two, "names fixtures.deploy.Probe,"};
  server.configure("deploy: {copy_timeout: 10m}").start();
  pause_copy(war, pause);
  expect_held_back(pause);
  EXPECT_FALSE(fs::exists(server.home() / "events"));

  write_file(webapps("shop") / kProbeClass, class_bytes("fixtures.deploy.Probe"));
  EXPECT_TRUE(comes_to_serve("1"));
}

TEST_F(HalfCopy, AFolderThatIsMeantSoIsDeployedOnReloadOrAfterTheTimeout) {
  for (const char* app : {"shop", "patient"}) with_jars("1").write_folder(webapps(app));
  server.configure("deploy: {copy_timeout: 10m}\napps: {patient: {deploy: {copy_timeout: 2s}}}");
  server.start();
  for (const char* app : {"shop", "patient"}) {
    pause_copy(probe_war("2"), {app, [](const fs::path&) {}, ""});
  }
  EXPECT_TRUE(comes_to_serve("2", "/patient"));
  EXPECT_TRUE(comes_to_fail_with("If it is meant to be so, reload the app"));
  EXPECT_EQ(version(), "1");
  EXPECT_EQ(call("reload").status, 200);
  EXPECT_EQ(version(), "2");
}

TEST_F(HalfCopy, AWarIsRefusedWhereverItsCopyPauses) {
  server.configure("deploy: {strategy: stop-first}").start().deploy("shop", with_jars("1"));
  const std::string whole = with_jars("2").bytes();
  // A jar is stored as it is, so right after it the file ends as a zip does.
  const std::size_t after_jar = whole.find("PK\5\6") + 22;
  ASSERT_LT(after_jar, whole.size());
  std::string preallocated = whole;
  preallocated.replace(100, 1000, 1000, '\0');
  for (const std::string& part : {std::string(), whole.substr(0, 2), whole.substr(0, after_jar),
                                  whole.substr(0, whole.size() - 1), preallocated}) {
    write_file(webapps("shop.war"), part);
    EXPECT_EQ(call("reload").status, 422) << part.size();
    EXPECT_EQ(server.admin("PUT", "/api/apps/shop", part).status, 422) << part.size();
  }

  Connection upload(server.admin_port());
  upload.send(
      fmt::format("PUT /api/apps/shop HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer {}\r\n"
                  "Content-Length: {}\r\n\r\n{}",
                  server.token(), whole.size() + 1, whole));
  upload.stop_sending();
  EXPECT_THAT(upload.receive().body, HasSubstr("The upload broke off"));
  EXPECT_EQ(events(), "start-1\n");
  EXPECT_TRUE(fs::is_empty(server.home() / "work/uploads"));
}

}  // namespace
}  // namespace cattery::test
