#include <boost/json/parse.hpp>

#include "tests/e2e/watch/watched.h"

namespace cattery::test {
namespace {

class ServerLog : public testing::Test {
 protected:
  void start(const std::string& yaml) {
    server.configure(yaml).start();
    for (const char* app : {"shop", "blog"}) server.deploy(app, watched_war());
  }
  void act(const std::string& path, const std::string& text = "") const {
    EXPECT_EQ(server.get(path + "?text=" + text).status, 200);
  }

  Server server;
};

TEST_F(ServerLog, WhatAnAppPrintsCarriesItsName) {
  start("");
  act("/shop/do/out", "caf%C3%A9+");
  act("/blog/do/out", "other%0D%0A");
  act("/shop/do/out", "au+lait%0Asecond%1B%0A");
  act("/shop/do/close");
  act("/blog/do/err", "trouble");
  act("/blog/do/out", "still+open%0A");
  act("/shop/do/pool", "from+the+pool");
  EXPECT_TRUE(server.logs(" info    shop: from the pool\n"));
  for (const char* entry : {"blog: other\n", "shop: café au lait\n  second\\x1b\n",
                            "blog: trouble\n", "blog: still open\n"}) {
    EXPECT_THAT(server.log(), HasSubstr(std::string(" info    ") + entry));
  }
  act("/shop/do/out", "last+words");
  server.admin("DELETE", "/api/apps/shop");
  EXPECT_THAT(server.log(), HasSubstr(" info    shop: last words\n"));
}

TEST_F(ServerLog, OutputCanPassAsItIs) {
  start("log: {app_output: false}");
  act("/shop/do/out", "plain%0A");
  EXPECT_THAT(server.log(), HasSubstr("\nplain\n"));
}

TEST_F(ServerLog, InJsonEachEntryIsOneObject) {
  start("log: {format: json}");
  act("/shop/do/out", "%22%7D%0A%7B%00%0A");
  act("/blog/do/log", "low+on+ink");
  server.get("/shop/do/throw");
  ASSERT_EQ(server.stop(), 0);

  std::vector<boost::json::object> entries;
  for (const std::string& line : lines_of(server.log())) {
    if (line.starts_with("Picked up JAVA_TOOL_OPTIONS")) continue;
    boost::json::object entry = boost::json::parse(line).as_object();
    EXPECT_THAT(entry["time"].as_string().c_str(), testing::MatchesRegex("2.{9}T.{8}\\....Z"));
    entry.erase("time");
    entries.push_back(entry);
  }
  using Entry = boost::json::object;
  EXPECT_THAT(entries,
              testing::IsSupersetOf({
                  Entry{{"level", "info"},
                        {"app", "shop"},
                        {"stream", "stdout"},
                        {"message", std::string("\"}\n{") + '\0'}},
                  Entry{{"level", "warning"}, {"app", "blog"}, {"message", "till: low on ink"}},
                  Entry{{"level", "info"}, {"message", "Stopped."}},
              }));
  EXPECT_THAT(server.log(),
              HasSubstr(R"("level":"error","app":"shop","message":"GET /shop/do/throw failed\n)"));
}

}  // namespace
}  // namespace cattery::test
