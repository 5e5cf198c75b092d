#include "tests/e2e/security/office.h"
#include "tests/support/certificates.h"

namespace cattery::test {
namespace {

class Https : public OfficeTest {
 protected:
  static void SetUpTestSuite() {
    authority = std::make_unique<Authority>();
    open(users_yaml() + fmt::format(R"(    "cn=Till 1, o=Shop": {{roles: [staff]}}
https: {{listen: "127.0.0.1:0", client_ca: "{}"}})",
                                    authority->certificate().string()));
    authority->issue().install(server->home());
    server->start().deploy("app", office_war(login_xml("CLIENT-CERT") +
                                             constraint_xml({"/open/*", "*.html"}, kConfidential)));
  }
  static void TearDownTestSuite() {
    server.reset();
    authority.reset();
  }

  static std::string url(const std::string& target) {
    return fmt::format("https://127.0.0.1:{}{}", server->https_port(), target);
  }

  // The status, after the body of a success.
  static std::string fetch(const std::string& target, const Identity* client = nullptr) {
    Words command{"curl",          "-q",       "-sf",
                  "--noproxy",     "*",        "-w",
                  " %{http_code}", "--cacert", authority->certificate(),
                  url(target)};
    if (client)
      command.insert(command.end(), {"--cert", client->certificate, "--key", client->key});
    return run_program(command).out;
  }

  static inline std::unique_ptr<Authority> authority;
};

TEST_F(Https, ATransportGuaranteeRedirects) {
  const Headers host{{"Host", "127.0.0.1:80"}};
  const Response get = server->get("/app/login.html?a=%20", host);
  EXPECT_EQ(get.status, 302);
  EXPECT_EQ(get.header("Location"), url("/app/login.html?a=%20"));
  EXPECT_EQ(server->request("POST", "/app/open/who", host).status, 307);
  EXPECT_EQ(fetch("/app/login.html"), "please log in 200");
}

TEST_F(Https, AConfidentialLoginPageIsShownAndPostedOnlyOverHttps) {
  server->deploy("form", office_war(login_xml("FORM") + constraint_xml({"*.html"}, kConfidential)));
  EXPECT_EQ(server->get("/form/staff/who", {{"Host", "127.0.0.1"}}).header("Location"),
            url("/form/staff/who"));
  EXPECT_EQ(sign_in(*server, "form", "clerk", "clerk-p%C3%A4ssword").status, 307);
  EXPECT_EQ(fetch("/form/staff/who"), "please log in 200");
}

TEST_F(Https, ACertificatesSubjectIsTheUser) {
  const Identity till = authority->issue("/O=Shop/CN=Till 1");
  EXPECT_EQ(fetch("/app/staff/who", &till), "cn=Till 1, o=Shop|CLIENT_CERT 200");
}

TEST_F(Https, OtherCertificatesAreRefusedWithTheCause) {
  EXPECT_EQ(fetch("/app/staff/who"), " 401");
  EXPECT_EQ(answer("/app/staff/who"), "401");
  EXPECT_TRUE(server->logs("for lack of a client certificate"));
  const Identity unlisted = authority->issue("/O=Shop/CN=Till 2");
  EXPECT_EQ(fetch("/app/staff/who", &unlisted), " 401");
  EXPECT_TRUE(server->logs("no user has the name \"CN=Till 2, O=Shop\""));
  Authority other;
  const Identity foreign = other.issue("/O=Shop/CN=Till 1");
  EXPECT_THAT(fetch("/app/staff/who", &foreign), testing::AnyOf(" 000", " 401"));
}

}  // namespace
}  // namespace cattery::test
