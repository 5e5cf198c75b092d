#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cstdlib>

#include "tests/support/server.h"

namespace cattery::test {
namespace {

using testing::HasSubstr;

// Each tool is the server's own JDK's, and is given only this server.
class Agents : public testing::Test {
 protected:
  Agents() {
    server.allow_many_local_references();
    Jar()
        .classes("fixtures.agents.agent")
        .file("META-INF/MANIFEST.MF",
              "Premain-Class: fixtures.agents.agent.Rewriter\n"
              "Agent-Class: fixtures.agents.agent.Rewriter\nCan-Retransform-Classes: true\n")
        .write(in_home("agent.jar"));
    Jar().classes("fixtures.agents.tools").write(in_home("tools.jar"));
  }

  void start(std::string_view core = "") {
    server.configure(core.empty() ? "" : fmt::format("core:\n  {}\n", core)).start();
    server.deploy("shop", War().classes("fixtures.agents"));
  }

  std::string in_home(const char* name) const { return server.home() / name; }
  std::string pid() const { return std::to_string(server.pid()); }

  static std::vector<std::string> tool(std::vector<std::string> words) {
    if (const char* jdk = std::getenv("JAVA_HOME"))
      words[0] = fmt::format("{}/bin/{}", jdk, words[0]);
    return words;
  }

  static std::string run(std::vector<std::string> words) {
    const CommandResult result = run_program(tool(std::move(words)));
    EXPECT_EQ(result.exit_code, 0) << result.out << result.err;
    return result.out;
  }

  void expect_redeploy_to_unload() const {
    EXPECT_EQ(server.admin("POST", "/api/apps/shop/reload").status, 200);
    boost::json::value last;
    EXPECT_TRUE(eventually([&] {
      last = server.admin("POST", "/api/retired/collect").json().as_array().back();
      return last.at("state") != "draining";
    }));
    EXPECT_EQ(last.at("state"), "unloaded") << last;
  }

  Server server;
};

TEST_F(Agents, APremainAgentTransformsAppsAndIsVisibleToThem) {
  start("agents: [agent.jar=at-start]");
  EXPECT_EQ(server.get("/shop/").body, "at-start");
  EXPECT_EQ(server.get("/shop/?seen=fixtures.agents.Till").body, "loaded");

  // The agent sees every loader, so it can vouch that `why` loads nothing above the app either.
  for (const std::string name : {"java.sql.Ref", "jakarta.servlet.jsp.SkipPageException"}) {
    EXPECT_EQ(server.admin("GET", "/api/apps/shop/classes/" + name).status, 200);
    EXPECT_EQ(server.get("/shop/?seen=" + name).body, "not loaded");
  }
  const auto why = server.admin("GET", "/api/apps/shop/classes/fixtures.agents.agent.Rewriter");
  EXPECT_EQ(why.json().at("first_step"), "system");
  EXPECT_EQ(why.json().at("source"), in_home("agent.jar").c_str());

  expect_redeploy_to_unload();
  EXPECT_EQ(server.get("/shop/").body, "at-start");
}

TEST_F(Agents, AnAgentCanBeAttached) {
  start();
  EXPECT_EQ(server.get("/shop/").body, "as-built");
  EXPECT_THAT(server.get("/shop/?seen=a").body, HasSubstr("ClassNotFoundException"));
  run({"java", "-cp", in_home("tools.jar"), "fixtures.agents.tools.Attacher", pid(),
       in_home("agent.jar"), "attached"});
  EXPECT_EQ(server.get("/shop/").body, "attached");
  EXPECT_EQ(server.get("/shop/?seen=fixtures.agents.Till").body, "loaded");
  expect_redeploy_to_unload();
  EXPECT_EQ(server.get("/shop/").body, "attached");
}

TEST_F(Agents, JpsAndJcmdKnowTheServerAndJcmdRecordsAFlight) {
  start();
  const std::string line =
      fmt::format("\n{} cattery run --home {}\n", pid(), server.home().string());
  EXPECT_NE(("\n" + run({"jps", "-m"})).find(line), std::string::npos) << line;
  EXPECT_THAT(run({"jcmd", pid(), "Thread.print"}), HasSubstr("Full thread dump"));

  EXPECT_THAT(run({"jcmd", pid(), "JFR.start", "name=test"}), HasSubstr("Started recording"));
  server.get("/shop/?item=tea");
  run({"jcmd", pid(), "JFR.stop", "name=test", "filename=" + in_home("by-jcmd.jfr")});
  EXPECT_THAT(run({"jfr", "print", "--events", "fixtures.Sale", in_home("by-jcmd.jfr")}),
              HasSubstr("item = \"tea\""));
  expect_redeploy_to_unload();
}

TEST_F(Agents, AFlightRecordingByOptionIsWrittenWhenTheServerStops) {
  start(fmt::format("options: ['-XX:StartFlightRecording=filename={}']", in_home("by-option.jfr")));
  server.get("/shop/?item=tea");
  expect_redeploy_to_unload();
  EXPECT_EQ(server.stop(), 0);
  EXPECT_THAT(run({"jfr", "print", "--events", "fixtures.Sale", in_home("by-option.jfr")}),
              HasSubstr("item = \"tea\""));
}

TEST_F(Agents, ADebuggerStopsInAServletAndReadsAVariable) {
  start("options: ['-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,address=127.0.0.1:0']");
  server.get("/shop/");
  const std::string announcement = "dt_socket at address: ";
  ASSERT_TRUE(server.logs(announcement));
  const std::string log = server.log();
  const int port = std::stoi(log.substr(log.find(announcement) + announcement.size()));

  const std::string out = in_home("debugger.txt");
  const pid_t debugger = spawn(tool({"java", "-cp", in_home("tools.jar"),
                                     "fixtures.agents.tools.Debugger", std::to_string(port)}),
                               {}, out, out);
  ASSERT_TRUE(eventually([&] { return !read_file(out).empty(); }));
  EXPECT_EQ(server.get("/shop/?item=tea").body, "as-built");
  EXPECT_EQ(exit_code_of(debugger), 0);
  EXPECT_EQ(read_file(out), "waiting\nitem = \"tea\"\n");
  expect_redeploy_to_unload();
  EXPECT_EQ(server.stop(), 0);
}

}  // namespace
}  // namespace cattery::test
