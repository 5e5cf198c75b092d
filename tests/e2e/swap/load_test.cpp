#include <atomic>
#include <mutex>
#include <thread>

#include "tests/e2e/swap/swap.h"

namespace cattery::test {
namespace {

// Clients that each repeat one request, and note what goes wrong.
class Load {
 public:
  // `ask` returns the number of the release that answered, or throws.
  void add(const std::string& name, const std::function<int()>& ask) {
    clients_.emplace_back([this, name, ask](const std::stop_token& stop) {
      for (int count = 0; count < kMostRequests && !stop.stop_requested(); ++count) {
        try {
          const int oldest_allowed = serving;
          if (ask() < oldest_allowed) throw std::runtime_error("a replaced release answered");
        } catch (const std::exception& error) {
          const std::lock_guard lock(mutex_);
          failures_.push_back(name + ": " + error.what());
          return;
        }
        ++answered_;
        std::this_thread::sleep_for(std::chrono::milliseconds(2));  // The deploys need a core too.
      }
    });
  }

  bool goes_on() {
    const int before = answered_;
    return eventually([&] { return answered_ > before + 5 || has_failed(); }) && !has_failed();
  }

  std::vector<std::string> end() {
    clients_.clear();
    return failures_;
  }

  std::atomic<int> serving = 0;

 private:
  static constexpr int kMostRequests = 100'000;

  bool has_failed() {
    const std::lock_guard lock(mutex_);
    return !failures_.empty();
  }

  std::mutex mutex_;
  std::vector<std::string> failures_;
  std::atomic<int> answered_ = 0;
  std::vector<std::jthread> clients_;
};

const std::string& body_of(const Response& response) {
  if (response.status != 200) throw std::runtime_error(testing::PrintToString(response));
  return response.body;
}

std::string page_of(int release) { return fmt::format("{:<100000}.", release); }

War numbered_war(int release) {
  return probe_war(std::to_string(release)).file("page.txt", page_of(release));
}

TEST_P(EachStrategy, AHundredRedeploysUnderLoadFailNoRequest) {
  server.start().deploy("shop", numbered_war(0));
  Load load;
  const auto add_both_ways = [&](const std::string& name, const auto& ask) {
    const auto kept = std::make_shared<Connection>(server.connect());
    load.add(name + ", kept alive", [=] { return ask(*kept); });
    load.add(name + ", connecting", [=, this] {
      Connection fresh = server.connect();
      return ask(fresh);
    });
  };
  for (const std::string path : {"/shop/probe/version", "/shop/probe/soon"}) {
    add_both_ways(path,
                  [=](Connection& to) { return std::stoi(body_of(to.request("GET", path))); });
  }
  add_both_ways("static file", [](Connection& to) {
    const std::string page = body_of(to.request("GET", "/shop/page.txt"));
    if (page != page_of(std::stoi(page))) throw std::runtime_error("the page is damaged");
    return std::stoi(page);
  });
  add_both_ways("POST", [&](Connection& to) {
    const std::string sent(30'000, 'x');
    if (body_of(to.request("POST", "/shop/probe/echo", {}, sent)) == sent)
      return load.serving.load();
    throw std::runtime_error("the body is damaged");
  });

  for (int round = 1; round <= 100 && load.goes_on(); ++round) {
    if (round % 3 == 0) {
      EXPECT_EQ(call("reload").status, 200);
      continue;
    }
    if (round % 3 == 1) {
      server.deploy("shop", numbered_war(round));
    } else {
      numbered_war(round).write(webapps(round % 2 == 0 ? "shop.war" : ".next"));
      if (round % 2 != 0) fs::rename(webapps(".next"), webapps("shop.war"));
      EXPECT_TRUE(comes_to_serve(std::to_string(round)));
    }
    load.serving = round;
  }
  EXPECT_THAT(load.end(), ElementsAre());
  EXPECT_EQ(version(), "100");
  EXPECT_GE(status().at("generation").as_int64(), 101);
  EXPECT_TRUE(only_the_serving_loader_stays());
  EXPECT_TRUE(eventually([&] { return names_in(server.home() / "work/generations").size() == 1; }));
  EXPECT_EQ(names_in(server.home() / "work/apps/shop/releases").size(), 2U);
}

INSTANTIATE_TEST_SUITE_P(Swap, EachStrategy, testing::Values("overlap", "stop-first"),
                         [](const auto& each) {
                           return each.index == 0 ? "overlap" : "stop_first";
                         });

}  // namespace
}  // namespace cattery::test
