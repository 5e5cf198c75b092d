#include "tests/e2e/hardening/app.h"
#include "tests/support/certificates.h"

namespace cattery::test {
namespace {

TEST(AdminGuards, OnlyTheWholeTokenOpensItAndNoneIsLogged) {
  Server server;
  const std::string token = server.start().token();
  const std::string most = token.substr(0, token.size() - 1);
  for (const std::string& given :
       std::vector<std::string>{"", "Bearer", "Bearer " + most, "Bearer " + most + "x",
                                "Bearer " + token + "0", "Basic " + token, token}) {
    const Response response =
        Connection(server.admin_port())
            .request("GET", "/api/apps?token=" + token, {{"Authorization", given}});
    EXPECT_EQ(response.status, 401) << given;
    EXPECT_THAT(response.body, Not(HasSubstr(most)));
  }
  EXPECT_EQ(server.admin("PUT", "/api/apps/shop", "not a WAR").status, 422);
  server.deploy("shop", plain_app());
  EXPECT_EQ(server.stop(), 0);
  EXPECT_THAT(server.log(), Not(HasSubstr(most)));
}

TEST(AdminGuards, NoNameLeavesWebapps) {
  Server server;
  server.start();
  const std::string war = plain_app().bytes();
  for (const std::string name :
       {"..", "%2e%2e", "..%2Fconf", "..%5Cconf", "%252e%252e%252F..", "%2Ftmp", "..%23conf",
        "a%23..%23..%23conf", "%23conf", ".hidden", "a%00", "a%0Ab", "../conf", "..;/conf"}) {
    const bool is_plain_text = name.starts_with("%25");
    EXPECT_EQ(server.admin("PUT", "/api/apps/" + name, war).status / 100, is_plain_text ? 2 : 4)
        << name;
    EXPECT_EQ(server.admin("DELETE", "/api/apps/" + name).status / 100, is_plain_text ? 2 : 4)
        << name;
  }
  EXPECT_EQ(shell(server.home() / "..", "find . -name '*.war' -o -name '*.yaml'"),
            "./home/conf/cattery.yaml\n");
}

TEST(AdminGuards, ThePlainAddressStaysOnLoopback) {
  // The check of the config comes before any listening, in `check` as in `run`.
  const TempDir home;
  write_file(home / "conf/cattery.yaml", "admin: {listen: '0.0.0.0:0'}");
  plain_app().write(home / "shop.war");
  const CommandResult result = run_cattery({"check", home / "shop.war", "--home", home.path()});
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_THAT(result.err, AllOf(HasSubstr("admin.https_listen"), HasSubstr("admin.insecure")));
}

TEST(AdminGuards, CommandsReachItOverTlsIfTheyTrustIt) {
  Server server;
  Authority authority;
  authority.issue().install(server.home());
  const std::string log = server.configure("admin:\n  https_listen: 127.0.0.1:0").start().log();
  const std::size_t at = log.find("https://");
  const std::string url = log.substr(at, log.find('\n', at) - at);
  plain_app().write(server.home() / "shop.war");
  const std::vector<std::string> deploy{"deploy", server.home() / "shop.war", "--url", url};
  const std::string token = "CATTERY_TOKEN=" + server.token();

  EXPECT_THAT(run_cattery(deploy, {token}).err, HasSubstr("SSL_CERT_FILE"));
  const std::string trust = "SSL_CERT_FILE=" + authority.certificate().string();
  EXPECT_THAT(run_cattery(deploy, {"CATTERY_TOKEN=wrong", trust}).err,
              HasSubstr("did not accept the token"));
  EXPECT_EQ(server.get("/shop/").status, 404);
  EXPECT_EQ(run_cattery(deploy, {token, trust}).exit_code, 0);
  EXPECT_EQ(server.get("/shop/").body, "welcome");
}

}  // namespace
}  // namespace cattery::test
