#include "tests/e2e/context/context_test.h"

namespace cattery::test {
namespace {

class Valves : public ContextTest {
 protected:
  Valves() { server.configure("http:\n  trusted_proxies: [127.0.0.1]").start(); }

  // Of a client behind the proxy. A servlet and a static file have to agree.
  int status_for(const std::string& address) const {
    const Headers headers{{"X-Forwarded-For", address}};
    const int status = server.get("/shop/probe/version", headers).status;
    EXPECT_EQ(server.get("/shop/style.css", headers).status, status) << address;
    return status;
  }
};

TEST_F(Valves, AdmitWhomTomcatAdmits) {
  struct Case {
    std::string valves;
    std::map<std::string, int> statuses;
  };
  const std::string port = std::to_string(server.port());
  const Case cases[] = {
      {valve("Addr", R"(allow='10\.\d+\.\d+\.\d+|0:0:0:0:0:0:0:1' deny='10\.0\.0\.9')"),
       {{"10.1.2.3", 200},
        {"10.0.0.9", 403},
        {"110.1.2.3", 403},
        {"::1", 200},
        {"::2", 403},
        {"::ffff:10.0.0.9", 403}}},
      {valve("Addr", "deny='2001:db8:0:0:0:0:0:[a-f]' denyStatus='404'"),
       {{"2001:DB8::A", 404}, {"2001:db8::1", 200}}},
      {valve("CIDR", "allow='10.0.0.0/8, fd00::/8,' deny='10.9.0.0/16'"),
       {{"10.1.2.3", 200}, {"10.9.2.3", 403}, {"11.0.0.1", 403}, {"fd12::1", 200}, {"::1", 403}}},
      {valve("CIDR", "allow='127.0.0.1' usePeerAddress='true'") + valve("Addr", "deny='10.*'"),
       {{"192.0.2.1", 200}, {"10.0.0.1", 403}}},
      {valve("Addr", "addConnectorPort='true' allow='10.*;" + port + "|11.*;1'"),
       {{"10.0.0.1", 200}, {"11.0.0.1", 403}}},
      {valve("CIDR", R"(addConnectorPort='true' allow='10.0.0.0/8;\d+, 11.0.0.0/8;1')"),
       {{"10.0.0.1", 200}, {"11.0.0.1", 403}}},
      {valve("Addr", ""), {{"127.0.0.1", 403}}},
      {valve("Addr", "deny='((.*)*)*(.*)*[x-z]'"),
       {{"1111:2222:3333:4444:5555:6666:7777:8888", 403}}},
  };
  for (const auto& [valves, statuses] : cases) {
    server.deploy("shop", shop_war("1", valves));
    for (const auto& [address, status] : statuses) {
      EXPECT_EQ(status_for(address), status) << address << " at " << valves;
    }
  }
}

TEST_F(Valves, RefuseAReleaseThatWouldBeLessGuardedThanItSays) {
  server.deploy("shop", shop_war("1"));
  const std::pair<std::string, const char*> mistakes[] = {
      {valve("Addr", "allow='*.example'"), "not a regular expression"},
      {valve("Addr", "deny='10.[0-9&amp;&amp;[^5]].*'"), "inside brackets"},
      {valve("CIDR", "deny='10.0.0.0/33'"), "where an address or a network belongs"},
      {valve("CIDR", "deny='localhost'"), "where an address or a network belongs"},
      {valve("CIDR", "deny='10.0.0.0/8' addConnectorPort='true'"), "no client can match"},
      {"<Valve className='com.shop.Gatekeeper'/>", "deploy.waive"},
  };
  for (const auto& [valves, reason] : mistakes) {
    const Response response = server.try_deploy("shop", shop_war("2", valves));
    EXPECT_EQ(response.status, 422) << valves;
    EXPECT_THAT(response.body, AllOf(HasSubstr("context.xml:1: <Valve>"), HasSubstr(reason)));
  }
  EXPECT_EQ(version(), "1");

  server.configure("apps: {shop: {deploy: {waive: [com.shop.Gatekeeper]}}}");
  server.deploy("shop", shop_war("2", "<Valve className='com.shop.Gatekeeper'/>"));
  EXPECT_THAT(server.log(), HasSubstr("com.shop.Gatekeeper is left out"));
}

}  // namespace
}  // namespace cattery::test
