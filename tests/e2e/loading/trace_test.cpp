#include <fmt/core.h>

#include <boost/json/parse.hpp>
#include <sstream>

#include "tests/e2e/loading/probe.h"

namespace cattery::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

// `cattery trace`, running.
class Trace {
 public:
  explicit Trace(const std::string& app, const Server& server = shared_server(), bool json = true) {
    std::vector<std::string> words{cattery_binary(), "trace", app, "--home", server.home()};
    if (json) words.emplace_back("--json");
    pid_ = spawn(words, {}, folder_ / "out", folder_ / "out");
    EXPECT_TRUE(eventually([&] { return !text().empty(); }));
  }
  ~Trace() {
    if (pid_ == 0) return;
    ::kill(pid_, SIGKILL);
    wait();
  }

  int wait() { return exit_code_of(std::exchange(pid_, 0)); }
  std::string text() const { return read_file(folder_ / "out"); }

  // Of the events of that kind so far, those whose name ends so.
  std::vector<boost::json::value> events(std::string_view kind, std::string_view name) const {
    std::vector<boost::json::value> found;
    std::istringstream lines(text());
    for (std::string line; std::getline(lines, line) && !lines.eof();) {
      boost::json::value event = boost::json::parse(line);
      if (event.at("event") == boost::json::string(kind) &&
          words_of(event, {"name"}).ends_with(name)) {
        found.push_back(std::move(event));
      }
    }
    return found;
  }

  // Waits for the `nth` of them.
  std::string await(std::string_view kind, std::string_view name, std::size_t nth = 1) const {
    if (!eventually([&] { return events(kind, name).size() >= nth; })) return text();
    return words_of(events(kind, name).at(nth - 1), {"generation", "step", "loader", "source"});
  }

 private:
  TempDir folder_;
  pid_t pid_ = 0;
};

War traced_war() {
  return probe_war().lib("own.jar",
                         blanks({"own.Thing", "own.Late"}).file("own/Broken.class", "no class"));
}

Connection raw_trace(const std::string& app) {
  Connection connection(shared_server().admin_port());
  connection.send(
      fmt::format("GET /api/apps/{}/trace HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer {}\r\n\r\n",
                  app, shared_server().token()));
  EXPECT_THAT(connection.receive_until(R"("event":"begin")"), HasSubstr("application/x-ndjson"));
  return connection;
}

TEST(Trace, ShowsEachLoadWithItsStepAndSource) {
  const App app("traced", traced_war());
  const App other("untraced", traced_war());
  const Trace trace("traced");
  const Trace for_people("traced", shared_server(), false);
  other.ask("Classes.load", "own.Late");
  for (const char* name :
       {"own.Thing", "own.Thing", "java.sql.Ref", "lib.Thing", "own.Absent", "own.Broken"}) {
    app.ask("Classes.load", name);
  }
  const std::string proxy = app.ask("Making.proxy");

  EXPECT_EQ(trace.await("load", "own.Thing"), "1 self app WEB-INF/lib/own.jar");
  EXPECT_EQ(trace.await("load", "own.Thing", 2), "1 cache app WEB-INF/lib/own.jar");
  EXPECT_EQ(trace.await("load", "java.sql.Ref"), "1 system system jrt:/java.sql");
  EXPECT_THAT(trace.await("load", "lib.Thing"), ContainsRegex("^1 parent shared .*/things.jar$"));
  EXPECT_EQ(trace.await("miss", "own.Absent"), "1 null null null");
  EXPECT_EQ(trace.await("failure", "own.Broken"), "1 null null null");
  EXPECT_EQ(trace.await("load", proxy), "1 null app null");
  EXPECT_THAT(trace.events("load", "own.Late"), testing::IsEmpty());
  EXPECT_TRUE(eventually([&] { return for_people.text().find(proxy) != std::string::npos; }));
  EXPECT_THAT(
      for_people.text(),
      ContainsRegex("\n[0-9:.]{15} +1  load +self +[0-9.]+  own.Thing  WEB-INF/lib/own.jar"));

  EXPECT_EQ(app.ask("Making.logByLoading", "own.Late"), "1");
  EXPECT_EQ(trace.await("load", "own.Late"), "1 self app WEB-INF/lib/own.jar");
}

TEST(Trace, FollowsARedeployAndTellsOfEachUnload) {
  const App app("followed", traced_war());
  app.ask("Classes.load", "own.Thing");
  const Trace trace("followed");
  app.ask("Classes.load", "own.Late");
  app.reload();
  EXPECT_EQ(trace.await("load", "loading.Probe"), "2 self app WEB-INF/classes");
  shared_server().admin("POST", "/api/retired/collect");
  EXPECT_EQ(trace.await("unload", "own.Thing"), "1 null app WEB-INF/lib/own.jar");
  EXPECT_EQ(trace.await("unload", "own.Late"), "1 null app WEB-INF/lib/own.jar");
  EXPECT_EQ(trace.events("unload", "loading.Probe").size(), 1);
  EXPECT_TRUE(app.unloads());
  EXPECT_EQ(trace.await("unload", "loading.Probe", 2), "2 null app WEB-INF/classes");
}

TEST(Trace, TellsOfAPageThatIsReplacedWhileItsAppLives) {
  const App app("paged", traced_war()
                             .file("a.jsp", "first")
                             .web_xml(R"(
    <servlet>
      <servlet-name>jsp</servlet-name>
      <servlet-class>org.apache.jasper.servlet.JspServlet</servlet-class>
      <init-param><param-name>modificationTestInterval</param-name><param-value>0</param-value></init-param>
    </servlet>)")
                             .file("edit.jsp", R"(<%
      java.io.File source = new java.io.File(application.getRealPath("/a.jsp"));
      java.nio.file.Files.writeString(source.toPath(), "second");
      source.setLastModified(System.currentTimeMillis() + 5000); %>)"));
  const Trace trace("paged");
  EXPECT_EQ(shared_server().get("/paged/a.jsp").body, "first");
  EXPECT_THAT(trace.await("load", "a_jsp"),
              HasSubstr("1 null org.apache.jasper.servlet.JasperLoader /"));
  EXPECT_THAT(shared_server().admin("GET", "/api/apps/paged/classes").body, HasSubstr("a_jsp"));
  shared_server().get("/paged/edit.jsp");
  EXPECT_EQ(shared_server().get("/paged/a.jsp").body, "second");
  EXPECT_TRUE(eventually([&] {
    app.ask("Making.collect");
    return !trace.events("unload", "a_jsp").empty();
  }));
  EXPECT_EQ(trace.events("unload", "a_jsp").size(), 1);
  EXPECT_THAT(trace.events("unload", "loading.Probe"), testing::IsEmpty());
}

TEST(Trace, AClientThatDoesNotReadHoldsUpNoLoadAndIsToldWhatItMissed) {
  const App app("flooding", traced_war());
  Connection slow = raw_trace("flooding");
  EXPECT_EQ(app.ask("Making.missOften", "120000"), "done");
  while (slow.receive_until("}\n").find(R"("event":"dropped")") == std::string::npos) continue;
  app.ask("Classes.load", "own.Thing");
  EXPECT_THAT(slow.receive_until("own.jar"), HasSubstr("own.Thing"));
}

TEST(Trace, SpeaksWhileIdleAndEndsWhenItsClientHasGone) {
  const App app("quiet", traced_war());
  raw_trace("quiet").receive_until(R"("event":"idle")");
  EXPECT_TRUE(shared_server().logs("quiet: a trace of its classes has ended."));
  EXPECT_EQ(shared_server().admin("GET", "/api/apps/nobody/trace").status, 404);
  const CommandResult refused = run_cattery({"trace", "nobody", "--home", shared_server().home()});
  EXPECT_EQ(refused.exit_code, 1);
  EXPECT_THAT(refused.err, HasSubstr("No app is named"));
}

TEST(Trace, EndsInGoodOrderWhenTheServerStops) {
  Server server;
  const App app("last", traced_war(), server.start());
  Trace trace("last", server, false);
  EXPECT_EQ(server.stop(), 0);
  EXPECT_EQ(trace.wait(), 0);
  EXPECT_THAT(trace.text(), testing::EndsWith("The server is stopping.\n"));
}

}  // namespace
}  // namespace cattery::test
