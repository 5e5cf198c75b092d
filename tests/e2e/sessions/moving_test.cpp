#include <atomic>
#include <thread>

#include "tests/e2e/sessions/scene.h"

namespace cattery::test {
namespace {

using testing::HasSubstr;

class Moving : public SharedScene {};

INSTANTIATE_TEST_SUITE_P(Sessions, Moving, testing::Values("overlap", "stop-first"), strategy_name);

TEST_P(Moving, ThroughEachKindOfChange) {
  const std::string times = scene.run("create,limit:777,times");
  const std::string cookie = scene.cookie;
  scene.admin("reload");
  EXPECT_EQ(scene.run("generation,count"), "2 1");
  server().deploy(scene.app(), Scene::war().file("new", ""));
  EXPECT_EQ(scene.run("generation,count"), "3 2");
  scene.admin("rollback");
  EXPECT_EQ(scene.run("generation,count"), "4 3");
  scene.admin("stop");
  scene.admin("start");
  scene.admin("reload");
  EXPECT_EQ(scene.run("generation,count,times"), "6 4 " + times);
  EXPECT_EQ(scene.cookie, cookie);
  EXPECT_EQ(scene.events(), "1 created");
}

TEST_P(Moving, PastAReleaseThatFails) {
  scene.run("create,count");
  EXPECT_EQ(server().try_deploy(scene.app(), Scene::war().file("broken", "")).status, 422);
  EXPECT_EQ(scene.run("count"), "2");
  EXPECT_EQ(scene.events(), "1 created");
}

TEST_P(Moving, IntoTheNewLoaderAndLeavingTheOldFree) {
  const std::string make = "create,make:a:own,make:b:proxy,make:c:lambda";
  scene.run(make);
  const std::string untouched = std::exchange(scene.cookie, "");
  scene.run(make);
  for (int reloads = 1; reloads <= 2; ++reloads) {
    scene.admin("reload");
    EXPECT_EQ(scene.run("get:a,get:b,get:c"), "ours-int ours-proxy lambda");
    scene.await_unloaded(reloads);
  }
  scene.cookie = untouched;
  EXPECT_EQ(scene.run("get:a,get:b,get:c"), "ours-int ours-proxy lambda");
}

TEST_P(Moving, KeepsWhatAttributesShare) {
  scene.run("create,add:user:ann,nest:cart:user,nest:order:cart");
  scene.admin("reload");
  EXPECT_EQ(scene.run("nests:cart:user,nests:order:cart,add:user:lee,get:order"),
            "true true [[[ann, lee]]]");
}

TEST_P(Moving, NamesOnceWhatCannotAndTakesTheRest) {
  const std::string coupon = "fixtures.sessions.optional.Coupon";
  server().deploy(scene.app(), Scene::war().classes(coupon));
  std::vector<std::string> cookies;
  for (int i = 0; i < 3; ++i) {
    scene.cookie = "";
    scene.run(
        "create,add:user:ann,make:a:rooted,make:b:deep,make:c:unwritable,make:d:unreadable,"
        "make:e:Coupon,nest:f:user,nest:f:e");
    cookies.push_back(scene.cookie);
  }
  server().deploy(scene.app(), Scene::war());
  for (const std::string& cookie : cookies) {
    scene.cookie = cookie;
    EXPECT_EQ(scene.run("names,get:user"), "[user] [ann]");
  }
  scene.await_unloaded(2);
  for (const std::string name : {"a", "b", "c"}) {
    EXPECT_EQ(scene.logged("the session attribute \"" + name + "\" cannot move out of"), 1);
  }
  for (const std::string name : {"d", "e", "f"}) {
    EXPECT_EQ(scene.logged("the session attribute \"" + name + "\" cannot move into"), 1);
  }
  for (const char* cause : {"NotSerializableException: java.lang.Object", "no writing",
                            "no reading", "ClassNotFoundException"}) {
    EXPECT_THAT(server().log(), HasSubstr(cause));
  }
  EXPECT_EQ(scene.logged("event 2 unbound a"), 3);
}

TEST_P(Moving, LeavesAnAttributeWhoseClassHasChanged) {
  const std::string coupon = "fixtures.sessions.optional.Coupon";
  server().deploy(scene.app(), Scene::war().classes(coupon));
  scene.run("create,set:user:ann,make:offer:Coupon");
  std::string changed = class_bytes(coupon);
  changed.replace(changed.find("VERSION1"), 8, "VERSION2");
  server().deploy(
      scene.app(),
      Scene::war().file("WEB-INF/classes/fixtures/sessions/optional/Coupon.class", changed));
  EXPECT_EQ(scene.run("names"), "[user]");
  EXPECT_EQ(scene.logged("the session attribute \"offer\" cannot move into generation 3"), 1);
  EXPECT_THAT(server().log(), HasSubstr("local class incompatible"));
}

TEST_P(Moving, StopsNamingAttributesBeforeTheLogIsFull) {
  std::string steps = "create";
  for (int i = 0; i < 80; ++i) steps += ",make:n" + std::to_string(i) + ":deep";
  scene.run(steps);
  scene.admin("stop");
  EXPECT_EQ(scene.logged("the session attribute"), 50);
  EXPECT_EQ(scene.logged("generation 1 names no further session attributes"), 1);
}

TEST_P(Moving, TellsOfPassivationAndNotOfAnEnd) {
  scene.run("create,set:user:ann,make:it:listener");
  scene.admin("reload");
  EXPECT_EQ(scene.run("get:it"), "active-1");
  scene.await_unloaded(1);
  EXPECT_EQ(scene.run("get:it"), "active-1");
  EXPECT_EQ(scene.events(), "1 created, 1 passivated, 2 activated for ann");
  EXPECT_EQ(scene.logged("the session attribute"), 0);
}

TEST_P(Moving, EndsWithTheAppAtAnUndeploy) {
  scene.run("create,set:user:ann,make:it:listener");
  scene.admin("reload");
  scene.await_unloaded(1);
  EXPECT_EQ(server().admin("DELETE", "/api/apps/" + scene.app()).status, 200);
  EXPECT_EQ(scene.events(),
            "1 created, 1 passivated, 2 activated for ann, 2 destroyed ann, 2 unbound it");
  server().deploy(scene.app(), Scene::war());
  EXPECT_EQ(scene.run("exists"), "false");

  scene.run("create");
  scene.admin("stop");
  EXPECT_EQ(server().admin("DELETE", "/api/apps/" + scene.app()).status, 200);
  server().deploy(scene.app(), Scene::war());
  EXPECT_EQ(scene.run("exists"), "false");
}

TEST_P(Moving, WithWhatARequestDidAfterItsResponse) {
  scene.run("create");
  PausedRequest old = scene.pause("count,close", "set:late:yes");
  EXPECT_EQ(old.receive().body, "1");
  std::thread reload([&] { scene.admin("reload"); });
  EXPECT_TRUE(eventually([&] {
    return server().admin("GET", "/api/retired").json().as_array().back().at("app").as_string() ==
           scene.app();
  }));
  old.resume();
  reload.join();
  scene.await_unloaded(1);
  EXPECT_EQ(scene.run("count,get:late"), "2 yes");
}

// Some sessions have one client, which checks each answer. Others have three at once, which race
// on one attribute. Each counts both by setAttribute() and in place.
TEST_P(Moving, LosesNoCountUnderLoad) {
  constexpr int kReloads = 25;
  constexpr int kMostRequests = 200'000;
  const std::vector<int> clients_of{1, 1, 3, 3};
  std::vector<std::string> cookies;
  std::vector<std::atomic<int>> counts(clients_of.size());
  std::atomic<bool> done = false;
  std::vector<std::thread> clients;
  for (std::size_t s = 0; s < clients_of.size(); ++s) {
    scene.cookie = "";
    scene.run("create,make:n:atomic");
    cookies.push_back(scene.cookie);
    const auto client = [&, s, headers = Headers{{"Cookie", scene.cookie}}] {
      Connection connection = server().connect();
      for (int i = 1; !done && i <= kMostRequests; ++i) {
        const Response response =
            connection.request("GET", "/" + scene.app() + "/run?count,tick:n", headers);
        ASSERT_EQ(response.status, 200);
        ++counts[s];
        if (clients_of[s] > 1) continue;
        ASSERT_EQ(response.body, std::to_string(i) + " " + std::to_string(i));
      }
    };
    for (int i = 0; i < clients_of[s]; ++i) clients.emplace_back(client);
  }
  for (int i = 0; i < kReloads && !HasFailure(); ++i) {
    scene.admin("reload");
    EXPECT_TRUE(eventually([&, before = counts[0].load()] {
      return counts[0] > before + 2 || before + 2 >= kMostRequests || HasFailure();
    }));
  }
  done = true;
  for (std::thread& client : clients) client.join();

  for (std::size_t s = 0; s < cookies.size(); ++s) {
    scene.cookie = cookies[s];
    EXPECT_EQ(scene.run("get:count,get:n"),
              std::to_string(counts[s]) + " " + std::to_string(counts[s]));
  }
  scene.await_unloaded(kReloads);
}

}  // namespace
}  // namespace cattery::test
