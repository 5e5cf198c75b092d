#include "tests/support/load.h"

#include "tests/e2e/swap/swap.h"

namespace cattery::test {
namespace {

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
