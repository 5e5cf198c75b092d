#include "tests/e2e/catalina/catalina.h"

namespace cattery::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;
using testing::Not;

const Headers kOverHttps = {{"X-Forwarded-Proto", "https"}};

Headers from(const std::string& hops) { return {{"X-Forwarded-For", hops}}; }

TEST_F(Catalina, SecurityHeadersFollowTheirParameters) {
  deploy(filter("RemoteIp") + filter("HttpHeaderSecurity"));
  const Response usual = get("/site.css");
  EXPECT_EQ(usual.header("X-Frame-Options"), "DENY");
  EXPECT_EQ(usual.header("X-Content-Type-Options"), "nosniff");
  EXPECT_EQ(usual.header("Strict-Transport-Security"), std::nullopt);

  deploy(filter("RemoteIp") +
         filter("HttpHeaderSecurity", {{"hstsMaxAgeSeconds", "60"},
                                       {"hstsIncludeSubDomains", "true"},
                                       {"antiClickJackingOption", "sameorigin"},
                                       {"blockContentTypeSniffingEnabled", "false"}}));
  const Response chosen = get("/site.css", kOverHttps);
  EXPECT_EQ(chosen.header("Strict-Transport-Security"), "max-age=60;includeSubDomains");
  EXPECT_EQ(chosen.header("X-Frame-Options"), "SAMEORIGIN");
  EXPECT_EQ(chosen.header("X-Content-Type-Options"), std::nullopt);
}

TEST_F(Catalina, AGuardWithAnUnknownParameterFailsTheStart) {
  for (const char* guard : {"RemoteAddr", "RemoteCIDR", "HttpHeaderSecurity"}) {
    EXPECT_THAT(refusal_of(filter(guard, {{"alow", "x"}})),
                HasSubstr("has no init parameter named alow"));
  }
  deploy(filter("Cors", {{"cors.logging.enabled", "true"}}));
  EXPECT_TRUE(server->logs("CorsFilter has no init parameter named cors.logging.enabled"));
}

TEST_F(Catalina, ABadValueFailsTheStart) {
  const std::vector<std::pair<std::string, Params>> cases = {
      {"RemoteAddr", {{"allow", "("}}},
      {"RemoteCIDR", {{"allow", "localhost"}}},
      {"RemoteCIDR", {{"deny", "10.0.0.0/33"}}},
      {"RemoteIp", {{"httpsServerPort", "tls"}}},
      {"HttpHeaderSecurity", {{"antiClickJackingOption", "never"}}},
      {"SetCharacterEncoding", {{"encoding", "UTF-9"}}},
      {"Expires", {{"ExpiresDefault", "access plus 2 fortnights"}}},
      {"Cors", {{"cors.support.credentials", "true"}, {"cors.allowed.origins", "*"}}}};
  for (const auto& [type, params] : cases) {
    EXPECT_THAT(refusal_of(filter(type, params)), HasSubstr(params.front().first));
  }
}

TEST_F(Catalina, AddressesAreAllowedAndDenied) {
  const auto admitted = [](const std::string& guard) {
    deploy(filter("RemoteIp") + guard);
    std::string statuses;
    for (const char* client : {"192.0.2.1", "192.0.2.130", "2001:db8::1", "unknown"}) {
      statuses += std::to_string(get("/site.css", from(client)).status) + " ";
    }
    return statuses;
  };
  EXPECT_EQ(admitted(filter("RemoteAddr")), "403 403 403 403 ");
  EXPECT_EQ(admitted(filter("RemoteAddr", {{"deny", R"(192\.0\.2\.1|2001:db8:0:.*)"}})),
            "403 200 403 200 ");
  EXPECT_EQ(admitted(filter("RemoteAddr",
                            {{"allow", R"(192\..*)"}, {"deny", ".*130"}, {"denyStatus", "404"}})),
            "200 404 404 404 ");
  EXPECT_EQ(admitted(filter("RemoteCIDR")), "403 403 403 403 ");
  EXPECT_EQ(admitted(filter("RemoteCIDR", {{"deny", "192.0.2.128/25"}})), "200 403 200 403 ");
  EXPECT_EQ(admitted(filter("RemoteCIDR", {{"allow", "192.0.2.1,\n 2001:db8::/32"}})),
            "200 403 200 403 ");
}

TEST_F(Catalina, ForwardedHeadersCountAsFarAsTheProxiesAreTrusted) {
  deploy(filter("RemoteIp", {{"trustedProxies", "proxy1|proxy2"},
                             {"hostHeader", "X-Forwarded-Host"},
                             {"portHeader", "X-Forwarded-Port"}}));
  EXPECT_EQ(get("/echo?client").body, "127.0.0.1 for=null by=null");
  EXPECT_EQ(get("/echo?client", from("192.0.2.1, proxy1, proxy2, 10.0.0.1")).body,
            "192.0.2.1 for=null by=proxy1,proxy2");
  EXPECT_EQ(get("/echo?client", from("10.0.0.9, 192.0.2.1, proxy1")).body,
            "192.0.2.1 for=10.0.0.9 by=proxy1");
  Headers headers = {{"X-Forwarded-Proto", "HTTPS"}, {"X-Forwarded-Host", "shop.example:1"}};
  EXPECT_EQ(get("/echo?server", headers).body, "https://shop.example/a/echo true");
  headers.emplace_back("X-Forwarded-Port", "8443");
  EXPECT_EQ(get("/echo?server", headers).body, "https://shop.example:8443/a/echo true");
  EXPECT_THAT(get("/echo?session", kOverHttps).header("Set-Cookie").value(), HasSubstr("Secure"));

  deploy(filter("RemoteIp", {{"internalProxies", "10.0.0.0/8"}}));
  EXPECT_EQ(get("/echo?client", from("192.0.2.1")).body, "127.0.0.1 for=192.0.2.1 by=null");
  EXPECT_THAT(get("/echo?server", kOverHttps).body, testing::EndsWith("false"));
}

TEST_F(Catalina, CrossOriginRequestsFollowThePolicy) {
  const std::string friendly = "https://friend.example";
  deploy(filter("Cors", {{"cors.allowed.origins", "https://other.example, " + friendly},
                         {"cors.support.credentials", "true"},
                         {"cors.exposed.headers", "X-Total"}}));
  const Response simple = get("/echo?cors", {{"Origin", friendly}});
  EXPECT_EQ(simple.body, "simple");
  EXPECT_EQ(simple.header("Access-Control-Allow-Origin"), friendly);
  EXPECT_EQ(simple.header("Access-Control-Allow-Credentials"), "true");
  EXPECT_EQ(simple.header("Access-Control-Expose-Headers"), "X-Total");
  EXPECT_EQ(get("/echo", {{"Origin", "https://stranger.example"}}).status, 403);
  EXPECT_EQ(server->request("DELETE", "/a/echo", {{"Origin", friendly}}).status, 403);

  const Response own = get("/echo", {{"Host", "shop.example"}, {"Origin", "http://shop.example"}});
  EXPECT_EQ(own.body, "in");
  EXPECT_EQ(own.header("Access-Control-Allow-Origin"), std::nullopt);
  EXPECT_THAT(own.all("Vary"), Contains("Origin"));

  const auto ask = [&](const std::string& method, const std::string& headers) {
    return server->request("OPTIONS", "/a/echo",
                           {{"Origin", friendly},
                            {"Access-Control-Request-Method", method},
                            {"Access-Control-Request-Headers", headers}});
  };
  const Response granted = ask("POST", "Content-Type, accept");
  EXPECT_EQ(granted.body, "");
  EXPECT_EQ(granted.header("Access-Control-Allow-Methods"), "GET,POST,HEAD,OPTIONS");
  EXPECT_EQ(granted.header("Access-Control-Max-Age"), "1800");
  EXPECT_EQ(ask("PUT", "Accept").status, 403);
  EXPECT_EQ(ask("GET", "X-Other").status, 403);
}

TEST_F(Catalina, AFormGetsTheEncodingThatItsClientLeftOut) {
  const auto post = [](const std::string& charset, const std::string& name) {
    const std::string type = "application/x-www-form-urlencoded" + charset;
    return server->request("POST", "/a/echo?form", {{"Content-Type", type}}, "name=" + name).body;
  };
  deploy(filter("SetCharacterEncoding", {{"encoding", "ISO-8859-1"}}));
  EXPECT_EQ(post("", "%E9"), "é");
  EXPECT_EQ(post("; charset=UTF-8", "%C3%A9"), "é");
  deploy(filter("SetCharacterEncoding", {{"encoding", "ISO-8859-1"}, {"ignore", "true"}}));
  EXPECT_EQ(post("; charset=UTF-8", "%E9"), "é");
}

TEST_F(Catalina, ResponsesExpireByTheirType) {
  deploy(filter("Expires", {{"ExpiresByType text/css", "access plus 1 week 2 hours"},
                            {"ExpiresByType text", "A60"},
                            {"ExpiresDefault", "modification plus 100 years"}}));
  const auto control = [](const std::string& path) { return get(path).header("Cache-Control"); };
  EXPECT_EQ(control("/site.css"), "max-age=612000");
  EXPECT_THAT(get("/site.css").header("Expires").value(), testing::EndsWith("GMT"));
  EXPECT_THAT(control("/site.css.gz").value(), testing::MatchesRegex("max-age=[0-9]{10}"));
  EXPECT_EQ(control("/echo?large"), "max-age=60");
  EXPECT_EQ(control("/echo?private"), "private, max-age=60");
  EXPECT_EQ(control("/echo?no-store"), "no-store");
  EXPECT_EQ(control("/echo?max-age=5"), "max-age=5");
  EXPECT_EQ(control("/absent.css"), std::nullopt);
  EXPECT_EQ(server->request("POST", "/a/echo").header("Cache-Control"), std::nullopt);
}

TEST_F(Catalina, RequestsAreDumpedWithoutSecretsAndTheAppUnloads) {
  deploy(filter("RequestDumper") + filter("RemoteIp") + filter("Cors") + filter("Expires") +
         servlet("themed", "fixtures.catalina.Themed", "/theme/*"));
  get("/theme/site.css?colour=red%0Aforged&password=hush", {{"Cookie", "id=hush"}});
  EXPECT_TRUE(server->logs("header=Theme=dark"));
  EXPECT_THAT(server->log(),
              AllOf(HasSubstr("parameter=colour=red forged"), Not(HasSubstr("hush"))));
  server->admin("DELETE", "/api/apps/a");
  const auto retired = server->admin("POST", "/api/retired/collect").json();
  for (const auto& generation : retired.as_array()) EXPECT_EQ(generation.at("state"), "unloaded");
}

}  // namespace
}  // namespace cattery::test
