#include <algorithm>

#include "tests/e2e/servlet/servlet_test.h"

namespace cattery::test {
namespace {

// The app keeps a session, has threads of the container's and throws, and one connection stays open
// throughout, so that each of these has its chance to pin a generation.
TEST(Reloads, LeaveNoLoaderBehindWhateverTheAppUsed) {
  constexpr int kReloads = 50;
  Server server;
  server.start().deploy(
      "app",
      servlet_war("async")
          .classes("fixtures.servlet.session")
          .classes("fixtures.servlet.lifecycle")
          .web_xml(
              servlet_xml("async", "async.Asyncs", {"/async/*"}, tag("async-supported", "true")) +
                  servlet_xml("session", "session.Sessions", {"/session/*"}) +
                  listener_xml("session.Watch") + listener_xml("lifecycle.Component") +
                  listener_xml("lifecycle.Observer") + error_page_xml("", "/async/page"),
              "metadata-complete=\"true\""));
  Connection client = server.connect();
  for (int i = 0; i < kReloads; ++i) {
    ASSERT_EQ(client.request("GET", "/app/session/count").body, "1|true");
    ASSERT_EQ(client.request("GET", "/app/async/later").body, "later");
    ASSERT_EQ(client.request("GET", "/app/async/fail").body, "page for 500");
    ASSERT_EQ(server.admin("POST", "/api/apps/app/reload").status, 200);
  }

  const auto unloaded = [&] {
    const boost::json::value retired = server.admin("POST", "/api/retired/collect").json();
    return std::ranges::count_if(retired.as_array(), [](const boost::json::value& generation) {
      return generation.at("state") == "unloaded";
    });
  };
  EXPECT_TRUE(eventually([&] { return unloaded() == kReloads; })) << unloaded();
}

}  // namespace
}  // namespace cattery::test
