#include <array>

#include "tests/e2e/cluster/cluster.h"
#include "tests/support/load.h"

namespace cattery::test {
namespace {

// It takes turns between the two, and tries the other if one fails.
class Nginx : public Daemon {
 public:
  Nginx(const Server& a, const Server& b) {
    std::string paths;
    for (const char* kind : {"client_body", "proxy", "fastcgi", "uwsgi", "scgi"}) {
      paths += fmt::format("{0}_temp_path {0};", kind);
    }
    write_file(folder() / "nginx.conf", fmt::format(R"(
      daemon off; master_process off; pid nginx.pid; events {{}}
      http {{
        access_log off; {}
        upstream nodes {{ server 127.0.0.1:{}; server 127.0.0.1:{}; }}
        server {{ listen 127.0.0.1:{}; location / {{ proxy_pass http://nodes; }} }}
      }})",
                                                    paths, a.port(), b.port(), port()));
    start({"/usr/sbin/nginx", "-p", folder(), "-c", "nginx.conf", "-e", "stderr"});
  }
};

TEST_F(Cluster, EverySessionGoesOnWhenANodeIsKilledUnderLoad) {
  constexpr int kClients = 8;
  constexpr int kSessionsEach = 5;
  start_both();
  const Nginx nginx(a, b);
  const auto get = [&](const std::string& steps, const std::string& session) {
    return Connection(nginx.port()).request("GET", "/shop/run?" + steps, {{"Cookie", session}});
  };
  std::array<std::atomic<int>, kClients> rounds{};
  Load load;
  for (int client = 0; client < kClients; ++client) {
    std::vector<std::pair<std::string, int>> sessions(kSessionsEach);
    for (auto& [session, count] : sessions) session = get("create", "").cookie();
    load.add(std::to_string(client), [&, client, sessions, may_skip = true]() mutable {
      for (auto& [session, count] : sessions) {
        const int next = std::stoi(body_of(get("count", session)));
        // The killed node may have stored a request that nginx then gives to the other.
        if (next != count + 1 && !(next == count + 2 && std::exchange(may_skip, false))) {
          throw std::runtime_error(fmt::format("{} follows {}", next, count));
        }
        count = next;
      }
      ++rounds.at(client);
      return 0;
    });
  }
  const auto each_goes_on = [&] {
    for (const std::atomic<int>& count : rounds) {
      if (!eventually([&, before = count.load()] { return count > before + 5; })) return false;
    }
    return true;
  };
  EXPECT_TRUE(each_goes_on());
  for (const Server* node : {&a, &b}) {
    EXPECT_GT(node->admin("GET", "/api/apps/shop").json().at("traffic").at("requests").as_int64(),
              50);
  }
  a.stop(SIGKILL);
  EXPECT_TRUE(each_goes_on());
  EXPECT_THAT(load.end(), testing::IsEmpty());
}

TEST_F(Cluster, WithoutRedisOnlyWhatNeedsASessionFailsAndThenRecovers) {
  redis.kill();
  start(a);
  const Response refused = a.get("/shop/run?create,get:user", {{"Cookie", "JSESSIONID=1"}});
  EXPECT_EQ(refused.status, 503);
  EXPECT_THAT(refused.body, HasSubstr("The session store is unavailable"));
  EXPECT_TRUE(a.logs(fmt::format("Redis at 127.0.0.1:{} fails: Connection refused", redis.port())));
  EXPECT_THAT(a.admin("GET", "/metrics").body, HasSubstr("\ncattery_session_store_up 0\n"));
  EXPECT_EQ(run(a, "create"), "invalid") << "getSession() throws IllegalStateException.";
  redis.start();
  EXPECT_TRUE(eventually([&] { return run(a, "create").empty(); }));
  EXPECT_TRUE(a.logs("works again."));
  run(a, "set:user:ann,add:cart:1");

  Connection caught = pause(a, "get:user", "add:cart:lost");
  redis.kill();
  resume(a);
  EXPECT_EQ(caught.receive().status, 503) << "Its change was not stored.";
  EXPECT_EQ(run(a, "get:user"), "503");
  EXPECT_EQ(a.get("/shop/plain", {{"Cookie", cookie}}).body, "plain");
  EXPECT_EQ(a.admin("GET", "/readyz").status, 200);

  redis.start();
  EXPECT_TRUE(eventually([&] { return run(a, "get:user") == "ann"; }));
  EXPECT_EQ(run(a, "get:cart"), "[1]");
  EXPECT_EQ(logged(" created\n"), 1);
  EXPECT_EQ(logged("hush"), 0);

  redis.kill();
  redis.start();
  EXPECT_TRUE(eventually([&] { return run(a, "get:user") == "ann"; }));
  redis.kill();
  a.deploy("shop", war());
  EXPECT_EQ(a.stop(), 0);
}

TEST_F(Cluster, NoRequestSucceedsWhoseChangeWasNotStored) {
  start(a);
  std::vector<Connection> requests;
  const auto hold = [&](const std::string& before, const std::string& after) {
    const int paused = logged("paused at go.");
    requests.push_back(pause(a, before, after));
    ASSERT_TRUE(eventually([&] { return logged("paused at go.") > paused; }));
  };
  run(a, "create");
  hold("set:one:1", "exists");
  hold("set:two:2", "exists");  // Whichever saves first carries the changes of both.
  for (const char* steps : {"invalidate", "rotate", "limit:5", "set:one:1,refuse"}) {
    cookie.clear();
    run(a, "create");
    hold("exists", steps);
  }
  redis.kill();
  resume(a);
  for (Connection& request : requests) EXPECT_EQ(request.receive().status, 503);
}

TEST_F(Cluster, ASilentRedisOrAWrongPasswordIsNamed) {
  start(a, "  timeout: 1s");
  run(a, "create,set:user:ann");
  redis.freeze();
  EXPECT_EQ(run(a, "get:user"), "503");
  EXPECT_TRUE(a.logs("fails: no answer within sessions.timeout"));
  redis.thaw();
  EXPECT_TRUE(eventually([&] { return run(a, "get:user") == "ann"; }));

  start(b, "  password: wrong");
  EXPECT_EQ(run(b, "get:user"), "503");
  EXPECT_TRUE(b.logs("fails: WRONGPASS"));

  redis.ask({"HSET", key(), "format", "2"});
  EXPECT_EQ(run(a, "get:user"), "503");
  EXPECT_TRUE(a.logs(R"(is in format "2")"));
}

}  // namespace
}  // namespace cattery::test
