#include <future>

#include "tests/support/probe.h"

namespace cattery::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class Host : public ProbeTest {
 protected:
  std::string property(const std::string& name) const {
    return server.get("/shop/probe/property?" + name).body;
  }

  // What a server that does not start says.
  std::string refusal() const {
    const CommandResult result = run_cattery({"run", "--home", server.home()});
    EXPECT_EQ(result.exit_code, 1);
    return result.err;
  }
};

TEST_F(Host, GivesTheJvmItsSettings) {
  server.configure("core: {mode: interpreter, options: [-Dgreeting=hello there]}");
  server.start().deploy("shop", probe_war("1"));
  EXPECT_THAT(property("java.vm.info"), HasSubstr("interpreted mode"));
  EXPECT_EQ(property("greeting"), "hello there");
  EXPECT_EQ(property("catalina.base"), fs::canonical(server.home()));
  EXPECT_EQ(property("catalina.home"), fs::canonical(server.home()));
}

TEST_F(Host, SaysWhyItCannotStart) {
  server.configure("core:\n  java_home: no-jdk");
  EXPECT_THAT(refusal(), HasSubstr("no-jdk/lib/server/libjvm.so, from core.java_home"));
  server.configure("core:\n  options: [-XX:+NoSuchThing]");
  EXPECT_THAT(refusal(), HasSubstr("Check core.options"));
  server.configure("cor: {}");
  EXPECT_THAT(refusal(), HasSubstr("cattery.yaml"));

  server.configure("");
  write_file(server.home() / "work/format", "2\n");
  EXPECT_THAT(refusal(), HasSubstr("names format \"2\""));
  fs::remove(server.home() / "work/format");

  server.start();
  EXPECT_THAT(refusal(), HasSubstr("Another server is running in"));
  const TempDir other;
  write_file(other / "conf/cattery.yaml",
             fmt::format("http: {{listen: '127.0.0.1:{}'}}", server.port()));
  EXPECT_THAT(run_cattery({"run", "--home", other.path()}).err, HasSubstr("change http.listen"));
}

TEST_F(Host, IsReadyOnceItsAppsHaveStartedAndHoldsTheirRequestsUntilThen) {
  probe_war("1").write(webapps("shop.war"));
  probe_war("2").write(webapps("quick.war"));
  sign("start-1.pause");
  server.launch();
  ASSERT_TRUE(reaches("start-1"));
  auto held = std::async(std::launch::async, [&] { return version(); });
  EXPECT_EQ(version("/quick"), "2");
  EXPECT_EQ(server.admin("GET", "/healthz").status, 200);
  EXPECT_EQ(server.admin("GET", "/readyz").status, 503);
  EXPECT_EQ(status().at("state"), "starting");

  sign("start-1.go");
  EXPECT_EQ(held.get(), "1");
  EXPECT_TRUE(eventually([&] { return server.admin("GET", "/readyz").status == 200; }));
}

TEST_F(Host, ServletsThatBlockHoldUpNoOtherRequest) {
  server.start().deploy("shop", probe_war("1"));
  std::vector<Connection> blocked;
  for (int i = 0; i < 40; ++i) {
    blocked.push_back(paused_request(std::to_string(i)));
    ASSERT_EQ(version(), "1");
  }
  for (int i = 0; i < 40; ++i) {
    sign(fmt::format("{}.go", i));
    EXPECT_EQ(blocked[i].receive().body, "1");
  }
}

TEST_F(Host, StreamsABodyBothWays) {
  server.start().deploy("shop", probe_war("1"));
  Connection client = server.connect();
  client.send(
      "POST /shop/probe/echo HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked\r\n"
      "Expect: 100-continue\r\n\r\n");
  EXPECT_EQ(client.receive().status, 100);

  const std::string piece(1 << 20, 'x');
  auto sending = std::async(std::launch::async, [&] {
    for (int i = 0; i < 48; ++i) client.send("100000\r\n" + piece + "\r\n");
    client.send("0\r\n\r\nGET /shop/probe/version HTTP/1.1\r\nHost: a\r\n\r\n");
  });
  EXPECT_TRUE(client.receive().body == std::string(48 << 20, 'x'));
  sending.get();
  EXPECT_EQ(client.receive().body, "1");
}

TEST_F(Host, StopsGracefullyHoweverOftenItIsAsked) {
  server.start().deploy("shop", probe_war("1"));
  Connection idle = server.connect();
  EXPECT_EQ(idle.request("GET", "/shop/probe/version").status, 200);
  Connection blocking = paused_request("a");
  Connection async = paused_request("b", "async");

  server.signal(SIGTERM);
  EXPECT_EQ(idle.receive_rest(), "");
  server.signal(SIGTERM);
  server.signal(SIGHUP);
  EXPECT_THROW(server.connect(), std::system_error);
  EXPECT_EQ(server.admin("GET", "/readyz").status, 503);
  EXPECT_EQ(events(), "start-1\n");

  sign("a.go");
  sign("b.go");
  EXPECT_EQ(blocking.receive().header("Connection"), "close");
  EXPECT_EQ(async.receive().body, "1");
  blocking.stop_sending();
  async.stop_sending();
  EXPECT_EQ(server.wait(), 0);
  EXPECT_EQ(events(), "start-1\nstop-1\n");

  server.start();
  EXPECT_EQ(version(), "1");
  EXPECT_EQ(server.stop(SIGINT), 0);
}

}  // namespace
}  // namespace cattery::test
