#include <boost/json/parse.hpp>

#include "tests/e2e/loading/probe.h"

namespace cattery::test {
namespace {

using Json = boost::json::value;
using testing::AllOf;
using testing::Contains;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

CommandResult command(std::vector<std::string> words) {
  words.insert(words.end(), {"--home", shared_server().home()});
  return run_cattery(std::move(words));
}

Json why(const std::string& app, const std::string& name) {
  return boost::json::parse(command({"why", app, name, "--json"}).out);
}

std::string answer(const Json& why) { return words_of(why, {"step", "loader", "source"}); }

std::vector<std::string> each(const Json& items, std::initializer_list<const char*> keys) {
  std::vector<std::string> found;
  for (const Json& item : items.as_array()) found.push_back(words_of(item, keys));
  return found;
}

Json classes_of(const std::string& app) {
  return shared_server().admin("GET", "/api/apps/" + app + "/classes").json();
}

War crowded_war() {
  return probe_war()
      .lib("a.jar", blanks({"both.Thing", "one.Thing", "own.Thing", "own.Thing$Part",
                            "java.sql.Driver", "jakarta.servlet.Filter"})
                        .file("everywhere.txt", "a")
                        .file("META-INF/services/own.Thing", ""))
      .lib("b.jar", blanks({"both.Thing"}));
}

TEST(Why, ShowsTheStepsTheWinnerAndWhatItShadows) {
  const App app("asked", crowded_war());
  const CommandResult result = command({"why", "asked", "both.Thing"});
  EXPECT_EQ(result.exit_code, 0);
  EXPECT_THAT(result.out, StartsWith("both.Thing comes from WEB-INF/lib/a.jar (loader: app).\n"
                                     "\n"
                                     "STEP      OUTCOME      DETAIL\n"
                                     "1 cache   misses       has nothing\n"
                                     "2 loaded  misses       has nothing\n"
                                     "3 system  misses       has nothing\n"
                                     "4 self    answers      has WEB-INF/lib/a.jar\n"
                                     "5 parent  not reached  has /"));
  EXPECT_THAT(result.out, ContainsRegex("b.jar +app +WEB-INF/lib/a.jar comes earlier"));
  EXPECT_THAT(result.out, ContainsRegex("things.jar +shared +loader.delegation is child-first"));

  const Json jdk = why("asked", "java.sql.Driver");
  EXPECT_EQ(answer(jdk), "system system jrt:/java.sql");
  EXPECT_THAT(each(jdk.at("shadowed"), {"source"}), ElementsAre("WEB-INF/lib/a.jar"));
  EXPECT_THAT(answer(why("asked", "jakarta.servlet.Filter")),
              AllOf(StartsWith("parent common "), HasSubstr("jakarta.servlet-api")));
  EXPECT_THAT(answer(why("asked", "org.apache.tomcat.InstrumentableClassLoader")),
              AllOf(StartsWith("system system "), EndsWith("/boot.jar")));
  for (const char* name : {"own.Thing$Part", "own.Thing.Part", "/own/Thing$Part.class",
                           "everywhere.txt", " META-INF/services/own.Thing "}) {
    EXPECT_EQ(answer(why("asked", name)), "self app WEB-INF/lib/a.jar") << name;
  }
}

TEST(Why, LoadsNothingAndForetellsWhatTheLoaderDoes) {
  const App app("foretold", crowded_war());
  app.ask("Classes.step", "own.Thing$Part");
  const Json before = classes_of("foretold");
  std::map<std::string, Json> foretold;
  for (const char* name : {"own.Thing", "both.Thing", "one.Thing", "lib.Thing", "two.Shared",
                           "java.sql.Driver", "java.sql.Absent", "jakarta.servlet.Filter",
                           "cattery.loader.LogTree", "org.apache.jasper.compiler.Compiler"}) {
    foretold[name] = why("foretold", name);
  }
  EXPECT_EQ(classes_of("foretold"), before);
  for (const auto& [name, said] : foretold) {
    EXPECT_EQ(app.ask("Classes.step", name), words_of(said, {"step"})) << name;
  }
  EXPECT_EQ(foretold["one.Thing"].at("order_reason"), "loader.parent_first lists one");
}

TEST(Why, SaysWhereALoadedClassCameFrom) {
  const App app("history", crowded_war());
  app.ask("Classes.load", "both.Thing");
  const Json own = why("history", "both.Thing");
  EXPECT_EQ(words_of(own, {"step", "first_step", "source"}), "cache self WEB-INF/lib/a.jar");
  EXPECT_EQ(own.at("shadowed").as_array().size(), 2);

  app.ask("Classes.forName", "lib.Thing");
  EXPECT_THAT(words_of(why("history", "lib.Thing"), {"step", "first_step", "loader", "source"}),
              AllOf(StartsWith("loaded parent shared /"), EndsWith("/lib/things.jar")));
  EXPECT_EQ(words_of(why("history", "java.lang.Object"), {"step", "first_step", "source"}),
            "loaded system jrt:/java.base");
  EXPECT_EQ(answer(why("history", app.ask("Making.proxy"))), "loaded app null");
}

TEST(Why, WhatNobodyHasIsAFailureWithAReason) {
  const App app("lacking", crowded_war());
  const CommandResult absent = command({"why", "lacking", "Part"});
  EXPECT_EQ(absent.exit_code, 1);
  EXPECT_THAT(
      absent.out,
      HasSubstr("nor the JDK has Part. Did you mean jakarta.servlet.http.Part or own.Thing$Part?"));

  const Response hidden =
      shared_server().admin("GET", "/api/apps/lacking/classes/org.apache.jasper.JspC");
  EXPECT_EQ(hidden.status, 404);
  EXPECT_THAT(words_of(hidden.json(), {"error"}), HasSubstr("the server's own libraries"));
  EXPECT_THAT(each(hidden.json().at("shadowed"), {"loader", "hidden"}), ElementsAre("common true"));

  EXPECT_EQ(command({"why", "lacking", "../../x"}).exit_code, 2);
  EXPECT_THAT(command({"why", "nobody", "a.B"}).err, HasSubstr("No app is named"));
  shared_server().admin("POST", "/api/apps/lacking/stop");
  EXPECT_EQ(shared_server().admin("GET", "/api/apps/lacking/classes/a.B").status, 409);
  EXPECT_EQ(shared_server().admin("GET", "/api/apps/lacking/classes").status, 409);
}

TEST(Classes, ListsEachWithItsSourceAndState) {
  const App app("listed", crowded_war());
  app.ask("Classes.load", "own.Thing");
  app.ask("Making.link", "one.Thing");
  app.ask("Classes.forName", "both.Thing");
  app.ask("Classes.forName", "fixtures.loading.Making$Doomed");
  app.ask("Classes.forName", "lib.Thing");
  const std::string proxy = app.ask("Making.proxy");

  const auto listed = each(classes_of("listed"), {"name", "state", "source"});
  EXPECT_THAT(
      listed,
      testing::IsSupersetOf<std::string>(
          {"own.Thing loaded WEB-INF/lib/a.jar", "one.Thing linked WEB-INF/lib/a.jar",
           "both.Thing initialised WEB-INF/lib/a.jar",
           "fixtures.loading.Making$Doomed failed WEB-INF/classes", proxy + " initialised null"}));
  EXPECT_THAT(listed, Not(Contains(StartsWith("lib.Thing"))));
  EXPECT_THAT(listed, Not(Contains(StartsWith("own.Thing$Part"))));
  EXPECT_THAT(command({"classes", "listed"}).out,
              ContainsRegex("\nown.Thing +loaded +WEB-INF/lib/a.jar\n"));

  app.reload();
  EXPECT_THAT(each(classes_of("listed"), {"name"}), Not(Contains("own.Thing")));
  EXPECT_TRUE(app.unloads());
}

}  // namespace
}  // namespace cattery::test
