#include "tests/e2e/context/context_test.h"

namespace cattery::test {
namespace {

class Order : public ContextTest {
 protected:
  void add(std::initializer_list<std::string> apps) const {
    for (const std::string& app : apps) probe_war(app).write(webapps(app + ".war"));
  }
};

TEST_F(Order, AppsStartAfterThoseTheyNameAndStopBefore) {
  add({"a", "b", "c", "free"});
  sign("start-c.pause");
  sign("stop-a.pause");
  server.configure("apps: {a: {after: [b]}, b: {after: [c]}}").launch();
  EXPECT_TRUE(reaches("start-c"));
  EXPECT_EQ(version("/free"), "free");
  EXPECT_EQ(events(), "start-free\n");
  sign("start-c.go");
  EXPECT_EQ(version("/a"), "a");

  server.signal(SIGTERM);
  EXPECT_TRUE(reaches("stop-a"));
  EXPECT_TRUE(eventually([&] { return events().ends_with("stop-free\n"); }));
  sign("stop-a.go");
  EXPECT_EQ(server.wait(), 0);
  EXPECT_EQ(events(), "start-free\nstart-c\nstart-b\nstart-a\nstop-free\nstop-a\nstop-b\nstop-c\n");
}

TEST_F(Order, WhatCannotBeHonouredIsToldAndHoldsNothingUp) {
  add({"a", "b", "c", "broken"});
  sign("start-broken.fail");
  server.configure("apps: {a: {after: [b]}, b: {after: [a]}, c: {after: [typo, broken]}}").start();
  for (const std::string app : {"a", "b", "c"}) EXPECT_EQ(version("/" + app), app);
  EXPECT_THAT(server.log(),
              AllOf(HasSubstr("apps.b.after closes a cycle: a after b after a."),
                    HasSubstr("apps.c.after names \"typo\", but there is no such app"),
                    HasSubstr("c starts without broken")));
  EXPECT_EQ(server.stop(), 0);
}

}  // namespace
}  // namespace cattery::test
