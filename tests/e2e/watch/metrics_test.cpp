#include <map>
#include <thread>

#include "tests/e2e/watch/watched.h"

namespace cattery::test {
namespace {

// Each test has apps of its own in one server.
class Metrics : public testing::Test {
 protected:
  static void SetUpTestSuite() {
    server = std::make_unique<Server>();
    Jar().classes("fixtures.explain.shared").write(server->home() / "lib/shelf.jar");
    server->configure("unload: {collect_after: null}").start();
  }
  static void TearDownTestSuite() { server.reset(); }

  // By the series, as it is spelt.
  static std::map<std::string, double> scrape() {
    std::map<std::string, double> samples;
    for (const std::string& line : lines_of(server->admin("GET", "/metrics").body)) {
      const std::size_t space = line.rfind(' ');
      if (line[0] != '#') samples[line.substr(0, space)] = std::stod(line.substr(space));
    }
    return samples;
  }

  static double of(const std::string& app, const std::string& name, const std::string& more = "") {
    return scrape().at(fmt::format(R"(cattery_{}{{app="{}"{}}})", name, app, more));
  }

  // A request is counted just after its response has gone out.
  static void await_requests(const std::string& app, int count) {
    EXPECT_TRUE(eventually([&] { return of(app, "requests_total") >= count; }));
    EXPECT_EQ(of(app, "requests_total"), count);
  }

  static inline std::unique_ptr<Server> server;
};

TEST_F(Metrics, PromtoolAcceptsThemWhateverAnAppIsCalled) {
  server->deploy("%22%7D%20caf%C3%A9", watched_war());
  const Response response = server->admin("GET", "/metrics");
  EXPECT_EQ(response.header("Content-Type"), "text/plain; version=0.0.4; charset=utf-8");
  EXPECT_THAT(response.body, HasSubstr(R"(cattery_app_serving{app="\"} café"} 1)"));
  const TempDir folder;
  write_file(folder / "metrics", response.body);
  const CommandResult checked =
      run_program({"sh", "-c", R"(promtool check metrics < "$0")", folder / "metrics"});
  EXPECT_EQ(checked.out + checked.err, "");
  EXPECT_EQ(checked.exit_code, 0);
  EXPECT_EQ(Connection(server->admin_port()).request("GET", "/metrics").status, 401);
}

TEST_F(Metrics, CountEachAppsRequestsAcrossItsGenerations) {
  server->deploy("counted", watched_war());
  server->deploy("quiet", watched_war());
  for (const char* path : {"do/hello", "a.txt", "none", "do/throw", "do/sleep"}) {
    server->get(std::string("/counted/") + path);
  }
  server->deploy("counted", watched_war());
  EXPECT_ANY_THROW(server->get("/counted/do/break-off"));

  await_requests("counted", 6);
  EXPECT_EQ(of("counted", "request_errors_total"), 2);
  EXPECT_EQ(of("counted", "request_client_errors_total"), 1);
  EXPECT_EQ(of("counted", "app_generation"), 2);
  EXPECT_EQ(of("counted", "request_duration_seconds_count"), 6);
  EXPECT_EQ(of("counted", "request_duration_seconds_bucket", R"(,le="+Inf")"), 6);
  EXPECT_LE(of("counted", "request_duration_seconds_bucket", R"(,le="0.25")"), 5);
  EXPECT_GE(of("counted", "request_duration_seconds_sum"), 0.4);
  EXPECT_EQ(of("quiet", "requests_total"), 0);
  EXPECT_EQ(server->admin("GET", "/api/apps/counted").json().at("traffic").at("errors"), 2);
}

TEST_F(Metrics, ChargeCpuAndAllocationToTheAppOnEveryKindOfThread) {
  server->deploy("busy", watched_war());
  server->deploy("bystander", watched_war());
  server->get("/bystander/do/hello");
  await_requests("bystander", 1);
  const double bystanders = of("bystander", "app_allocated_bytes_total");
  int requests = 0;
  for (const char* where : {"", "-async", "-in-brief-thread", "-in-lasting-thread"}) {
    const double cpu = of("busy", "app_cpu_seconds_total");
    const double bytes = of("busy", "app_allocated_bytes_total");
    ASSERT_EQ(server->get(std::string("/busy/do/work") + where).status, 200);
    await_requests("busy", ++requests);
    EXPECT_GE(of("busy", "app_cpu_seconds_total") - cpu, 0.3) << where;
    EXPECT_NEAR(of("busy", "app_allocated_bytes_total") - bytes, 105e6, 5e6) << where;
  }
  EXPECT_EQ(of("bystander", "app_allocated_bytes_total"), bystanders);

  const double cpu = of("busy", "app_cpu_seconds_total");
  server->get("/busy/do/sleep");
  await_requests("busy", ++requests);
  EXPECT_LT(of("busy", "app_cpu_seconds_total") - cpu, 0.3) << "Waiting is no CPU time.";
}

TEST_F(Metrics, AsyncThreadsUseNoCpuBetweenTasks) {
  const auto is_at_rest = [] {
    const double cpu = of("resting", "app_cpu_seconds_total");
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    return of("resting", "app_cpu_seconds_total") == cpu;
  };
  server->deploy("resting", watched_war());
  for (int round = 0; round < 40; ++round) {
    ASSERT_EQ(server->get("/resting/do/hello-async").status, 200);
    ASSERT_TRUE(eventually(is_at_rest)) << "in round " << round;
  }
}

TEST_F(Metrics, ShowSessionsThreadsAndClasses) {
  server->deploy("holder", watched_war());
  server->get("/holder/do/work-in-lasting-thread");
  EXPECT_EQ(of("holder", "app_threads"), 1);
  server->get("/holder/do/release");
  EXPECT_TRUE(eventually([&] { return of("holder", "app_threads") == 0; }));
  EXPECT_EQ(of("holder", "app_classes"), 1);

  for (int i = 0; i < 3; ++i) server->get("/holder/do/session");
  EXPECT_EQ(of("holder", "sessions"), 3);
  server->admin("POST", "/api/apps/holder/stop");
  EXPECT_EQ(of("holder", "app_serving"), 0);
  server->admin("POST", "/api/apps/holder/start");
  EXPECT_EQ(of("holder", "sessions"), 3);
}

TEST_F(Metrics, ShowRetiredGenerationsAndTheJvm) {
  const War war = War().classes("fixtures.explain");
  server->deploy("leaky", war);
  server->deploy("leaky", war);
  server->get("/leaky/list");
  server->admin("DELETE", "/api/apps/leaky");
  server->admin("POST", "/api/retired/collect");
  EXPECT_EQ(of("leaky", "retired_generations", R"(,state="unloaded")"), 1);
  EXPECT_EQ(of("leaky", "retired_generations", R"(,state="leaked")"), 1);

  const std::map<std::string, double> all = scrape();
  EXPECT_FALSE(all.contains(R"(cattery_requests_total{app="leaky"})"));
  EXPECT_GT(all.at(R"(jvm_memory_used_bytes{area="heap"})"), 1e6);
  EXPECT_GT(all.at(R"(jvm_memory_pool_used_bytes{pool="Metaspace"})"), 1e6);
  EXPECT_GT(all.at("jvm_classes_unloaded_total"), 0);
  EXPECT_GT(all.at("process_resident_memory_bytes"),
            all.at(R"(jvm_memory_used_bytes{area="heap"})"));
  EXPECT_THAT(all, testing::Contains(testing::Pair(
                       testing::StartsWith("jvm_gc_collection_seconds_count{"), testing::Gt(0))));
}

}  // namespace
}  // namespace cattery::test
