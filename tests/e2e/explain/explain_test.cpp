#include <gmock/gmock.h>
#include <sys/resource.h>

#include <boost/json/serialize.hpp>
#include <boost/json/value_to.hpp>

#include "tests/support/server.h"

namespace cattery::test {
namespace {

namespace fs = std::filesystem;
using boost::json::value;
using testing::_;
using testing::AllOf;
using testing::Contains;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

constexpr auto kOnRequest = "unload: {collect_after: null}";
constexpr auto kLastStep = "its loader -> cattery.loader.WebappClassLoader";
constexpr auto kShelf = "static field fixtures.explain.shared.Shelf.ITEMS -> java.util.ArrayList";

class Explain : public testing::Test {
 protected:
  // The app "stays" is never retired. The serial collector counts its full collections apart.
  void start(const std::string& yaml = kOnRequest) {
    Jar().classes("fixtures.explain.shared").write(server.home() / "lib/shelf.jar");
    server.configure(yaml + "\ncore: {options: [-XX:+UseSerialGC, -XX:MetaspaceSize=256m]}");
    server.start().deploy("stays", war());
  }

  static War war() { return War().classes("fixtures.explain"); }

  void act(const std::string& action, const std::string& app = "stays") const {
    EXPECT_EQ(server.get("/" + app + "/" + action).body, "done") << action;
  }

  void retire(const std::string& app, const std::string& leak = "") const {
    server.deploy(app, war());
    if (!leak.empty()) act(leak, app);
    EXPECT_EQ(server.admin("DELETE", "/api/apps/" + app).status, 200);
  }

  value collect() const { return server.admin("POST", "/api/retired/collect").json(); }
  value retired() const { return server.admin("GET", "/api/retired").json(); }
  int full_collections() const { return std::stoi(server.get("/stays/full-collections").body); }

  static std::vector<std::string> path_of(const value& generation) {
    EXPECT_EQ(generation.at("state"), "leaked");
    return boost::json::value_to<std::vector<std::string>>(generation.at("path"));
  }

  static std::string reason_of(const value& generation) {
    EXPECT_THAT(path_of(generation), IsEmpty());
    return std::string(generation.at("why_no_path").as_string());
  }

  int times_logged(std::string_view text) const {
    const std::string log = server.log();
    int count = 0;
    for (auto at = log.find(text); at != std::string::npos; at = log.find(text, at + 1)) ++count;
    return count;
  }

  Server server;
};

TEST_F(Explain, NamesEachFieldOnTheWayToAnObjectInALibrary) {
  start();
  retire("shop", "list");
  const value leak = collect().at(0);
  EXPECT_THAT(path_of(leak),
              ElementsAre(_, "a class that it loaded -> class fixtures.explain.shared.Shelf",
                          kShelf, "field java.util.ArrayList.elementData -> java.lang.Object[]",
                          "element [0] -> fixtures.explain.Hoarder$Customer",
                          "its class -> class fixtures.explain.Hoarder$Customer", kLastStep));
  EXPECT_EQ(leak.at("why_no_path"), nullptr);
  EXPECT_THAT(server.log(), AllOf(HasSubstr("shop: generation 1 has leaked"), HasSubstr(kShelf),
                                  ContainsRegex("forced collection .* paused .* [0-9]+ ms"),
                                  ContainsRegex("heap dump .* paused .* [0-9]+ ms")));
  EXPECT_THAT(server.log() + serialize(leak), Not(HasSubstr("secret")));
  EXPECT_FALSE(fs::exists(server.home() / "work/heap"));
}

TEST_F(Explain, SettlesSeveralKindsOfLeakWithOneDump) {
  start(std::string(kOnRequest) + "\ndeploy: {skip_repairs: [class-values, soft-references]}");
  for (const char* leak : {"thread", "class-value", "soft", "behind-references"})
    retire(leak, leak);
  retire("clean");
  const value all = collect();
  EXPECT_EQ(times_logged("A heap dump"), 1);

  EXPECT_THAT(path_of(all.at(0)),
              ElementsAre(StartsWith("thread \"упрямый\" in fixtures.explain.Hoarder.persist("
                                     "Hoarder.java:"),
                          kLastStep));
  EXPECT_THAT(path_of(all.at(1)),
              AllOf(Contains("the JDK -> class java.lang.Integer"),
                    Contains(StartsWith("field java.lang.Class.classValueMap ->")),
                    Contains("field java.lang.ClassValue$Entry.value -> "
                             "fixtures.explain.Hoarder$Customer")));
  EXPECT_THAT(path_of(all.at(2)), Contains("soft reference -> fixtures.explain.Hoarder$Customer"));
  EXPECT_THAT(path_of(all.at(3)),
              AllOf(Contains(HasSubstr("Shelf$Link.next")), Not(Contains(HasSubstr("Reference")))));
  EXPECT_EQ(all.at(4).at("state"), "unloaded");
  EXPECT_THAT(all.at(4).at("path").as_array(), IsEmpty());
}

TEST_F(Explain, ALeakThatIsCollectedLaterIsUnloaded) {
  start();
  retire("shop", "list");
  EXPECT_THAT(path_of(collect().at(0)), Contains(kShelf));
  act("clear");
  act("gc");
  EXPECT_TRUE(server.logs("shop: generation 1 is unloaded."));
  EXPECT_EQ(retired().at(0).at("state"), "unloaded");
  EXPECT_THAT(retired().at(0).at("path").as_array(), IsEmpty());
}

TEST_F(Explain, SaysSoWhenNothingLeadsToALoaderThatStays) {
  start();
  retire("shop", "finalizer");
  EXPECT_THAT(reason_of(collect().at(0)), HasSubstr("waits for its finalizer"));
}

TEST_F(Explain, GivesALoaderThatNothingLeadsToAnotherChance) {
  start("unload: {collect_after: 1ms}");
  retire("shop", "finalizer");
  ASSERT_TRUE(server.logs("A heap dump"));
  act("free-finalizer");
  EXPECT_TRUE(server.logs("shop: generation 1 is unloaded."));
  EXPECT_EQ(times_logged("has leaked"), 0);
}

TEST_F(Explain, TakesNoDumpWithoutWalkHeap) {
  start("unload: {collect_after: null, walk_heap: false}");
  retire("shop", "list");
  EXPECT_THAT(reason_of(collect().at(0)), HasSubstr("unload.walk_heap is false"));
  EXPECT_EQ(times_logged("A heap dump"), 0);
  EXPECT_THAT(run_cattery({"leaks", "--home", server.home()}).out, HasSubstr("unload.walk_heap"));
}

TEST_F(Explain, ADumpThatCannotBeWrittenIsSaidAndTriedAgain) {
  start();
  retire("shop", "list");
  rlimit size{1 << 20, RLIM_INFINITY};
  ASSERT_EQ(::prlimit(server.pid(), RLIMIT_FSIZE, &size, &size), 0);
  EXPECT_THAT(reason_of(collect().at(0)),
              AllOf(StartsWith("The heap dump failed."), HasSubstr("File too large")));
  EXPECT_FALSE(fs::exists(server.home() / "work/heap"));

  ASSERT_EQ(::prlimit(server.pid(), RLIMIT_FSIZE, &size, nullptr), 0);
  EXPECT_THAT(path_of(collect().at(0)), Contains(kShelf));
}

TEST_F(Explain, ADumpIsPrivateAndDoesNotOutliveARestart) {
  const fs::path folder = server.home() / "work/heap";
  write_file(folder / "live.hprof", "left by a crash");
  start("unload: {collect_after: 1ms}");
  EXPECT_FALSE(fs::exists(folder));

  retire("shop", "list");
  fs::file_status status;
  while (!fs::exists(status = fs::status(folder))) ASSERT_EQ(times_logged("has leaked"), 0);
  EXPECT_EQ(status.permissions(), fs::perms::owner_all);
}

TEST_F(Explain, ForcesOneCollectionForABatchAndNoneWithNothingOutstanding) {
  start();
  collect();
  for (const char* app : {"a", "b", "c"}) retire(app);
  EXPECT_EQ(retired().at(0).at("state"), "stopped");
  EXPECT_EQ(full_collections(), 0);

  const value all = collect();
  for (const value& each : all.as_array()) EXPECT_EQ(each.at("state"), "unloaded");
  EXPECT_EQ(times_logged("A forced collection for 3 retired generations"), 1);
  const int forced = times_logged("A forced collection");
  collect();
  EXPECT_EQ(full_collections(), forced);
  EXPECT_EQ(times_logged("A forced collection"), forced);
  EXPECT_EQ(times_logged("A heap dump"), 0);
}

TEST_F(Explain, CollectsUnaskedAndThenLeavesAKnownLeakAlone) {
  start("unload: {collect_after: 1ms}");
  retire("shop", "list");
  ASSERT_TRUE(server.logs("shop: generation 1 has leaked"));
  retire("clean");
  ASSERT_TRUE(server.logs("clean: generation 1 is unloaded."));
  EXPECT_EQ(times_logged("for 2 retired generations"), 0);
  EXPECT_EQ(times_logged("A heap dump"), 1);
}

TEST_F(Explain, WaitsForCollectAfter) {
  start("unload: {collect_after: 1h}");
  retire("first");
  retire("second");
  EXPECT_EQ(full_collections(), 0);
  EXPECT_EQ(retired().at(0).at("state"), "stopped");
  EXPECT_EQ(collect().at(0).at("state"), "unloaded");
}

TEST_F(Explain, TheCommandFoldsWhatGenerationsShare) {
  start();
  server.deploy("shop", war());
  for (int generation = 1; generation <= 6; ++generation) {
    if (generation == 4) act("list", "shop");
    if (generation >= 5) act("thread", "shop");
    EXPECT_EQ(server.admin("POST", "/api/apps/shop/reload").status, 200);
  }
  const CommandResult leaks = run_cattery({"leaks", "--home", server.home()});
  EXPECT_EQ(leaks.exit_code, 1);
  EXPECT_THAT(leaks.out, AllOf(ContainsRegex("\nshop +1-3 +unloaded\nshop +4-6 +leaked\n"),
                               HasSubstr("shop, generations 5-6, needed the repair "),
                               HasSubstr("shop, generation 4, leaked."),
                               HasSubstr(std::string("\n  ") + kShelf + "\n"),
                               HasSubstr("shop, generations 5-6, leaked.")));
}

}  // namespace
}  // namespace cattery::test
