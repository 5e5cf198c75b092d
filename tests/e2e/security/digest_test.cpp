#include <boost/algorithm/string/replace.hpp>

#include "tests/e2e/security/office.h"

namespace cattery::test {
namespace {

class Digest : public OfficeTest {
 protected:
  static void SetUpTestSuite() {
    const std::string digests = fmt::format(
        "digests: ['SHA-256:{}:Office', 'MD5:{}:Office', 'MD5:{}:Old: office']",
        secret("sha256sum", "Office"), secret("md5sum", "Office"), secret("md5sum", "Old: office"));
    open(users_yaml() + user_yaml("büro", "staff", digests) +
         "apps: {brief: {security: {nonce_lifetime: 1ms}}}")
        .start()
        .deploy("app", office_war(login_xml("DIGEST")));
  }

  static std::string secret(const std::string& program, const std::string& realm) {
    return checksum(program, "büro:" + realm + ":büro-pässword");
  }

  static std::string nonce(const std::string& target = "/app/staff/who") {
    const std::string field = server->get(target).header("WWW-Authenticate").value_or("");
    const std::size_t start = field.find("nonce=\"") + 7;
    return field.substr(start, field.find('"', start) - start);
  }

  static Headers proof(const std::string& nonce, int count,
                       const std::string& uri = "/app/staff/who",
                       const std::string& name = "username=\"büro\"") {
    const std::string response =
        checksum("md5sum", fmt::format("{}:{}:{:08x}:c:auth:{}", secret("md5sum", "Office"), nonce,
                                       count, checksum("md5sum", "GET:" + uri)));
    return {{"Authorization",
             fmt::format(R"(Digest {}, realm="Office", nonce="{}", uri="{}", qop=auth, nc={:08x}, )"
                         R"(cnonce="c", response="{}")",
                         name, nonce, uri, count, response)}};
  }

  static bool is_stale(const Headers& headers, const std::string& target = "/app/staff/who") {
    return server->get(target, headers)
        .header("WWW-Authenticate")
        .value_or("")
        .ends_with("stale=true");
  }

  static std::string curl(const std::string& credentials, const std::string& target) {
    return run_program({"curl", "-q", "-sf", "--noproxy", "*", "--digest", "-u", credentials,
                        fmt::format("http://127.0.0.1:{}{}", server->port(), target)})
        .out;
  }
};

TEST_F(Digest, CurlLogsIn) {
  EXPECT_THAT(server->get("/app/staff/who").all("WWW-Authenticate"),
              testing::ElementsAre(HasSubstr("algorithm=SHA-256"), HasSubstr("algorithm=MD5")));
  EXPECT_EQ(curl("büro:wrong", "/app/staff/who"), "");
  EXPECT_EQ(curl("büro:büro-pässword", "/app/staff/who?a=b,c"), "büro|DIGEST");
}

TEST_F(Digest, OffersOnlyWhatIsStoredForTheRealm) {
  server->deploy("old", office_war(login_xml("DIGEST", "Old: office")));
  EXPECT_THAT(server->get("/old/staff/who").all("WWW-Authenticate"),
              testing::ElementsAre(HasSubstr("algorithm=MD5")));
  EXPECT_EQ(curl("büro:büro-pässword", "/old/staff/who"), "büro|DIGEST");
  EXPECT_TRUE(unloads(*server, "old"));
}

TEST_F(Digest, TakesEachCountOnceInAnyOrder) {
  const std::string issued = nonce();
  for (const int count : {2, 1, 100, 99}) {
    EXPECT_EQ(answer("/app/staff/who", proof(issued, count)), "büro|DIGEST") << count;
    EXPECT_EQ(answer("/app/staff/who", proof(issued, count)), "401") << count;
  }
  EXPECT_TRUE(is_stale(proof(issued, 2)));
}

TEST_F(Digest, AProofHoldsForItsOwnRequestOnly) {
  const Headers headers = proof(nonce(), 1);
  EXPECT_EQ(answer("/app/staff/principal", headers), "401");
  EXPECT_EQ(answer("/app/staff/who?a", headers), "401");
  EXPECT_EQ(answer("/app/staff/who", headers, "POST"), "401");
  EXPECT_EQ(answer("/app/staff/who", headers), "büro|DIGEST");
}

TEST_F(Digest, AForeignOrOldNonceIsStale) {
  EXPECT_TRUE(is_stale(proof("made-up", 1)));
  EXPECT_TRUE(is_stale(proof("7" + nonce(), 1)));
  server->deploy("brief", office_war(login_xml("DIGEST")));
  const std::string target = "/brief/staff/who";
  const std::string issued = nonce(target);
  int count = 0;
  EXPECT_TRUE(eventually([&] { return is_stale(proof(issued, ++count, target), target); }));
}

TEST_F(Digest, ReadsAnEncodedName) {
  EXPECT_EQ(
      answer("/app/staff/who", proof(nonce(), 1, "/app/staff/who", "username*=UTF-8''b%C3%BCro")),
      "büro|DIGEST");
}

TEST_F(Digest, RefusesMalformedCredentials) {
  for (const auto& [good, bad] : Headers{{"qop=auth, ", ""},
                                         {"nc=00000001", "nc=-1"},
                                         {"username=\"büro\"", "username*=UTF-8''%"},
                                         {"cnonce=\"c\"", "cnonce=\"c"},
                                         {"qop", "algorithm=MD2, qop"},
                                         {"qop", "uri=\"/\", qop"},
                                         {"Office", "Other"}}) {
    Headers headers = proof(nonce(), 1);
    boost::replace_first(headers[0].second, good, bad);
    EXPECT_EQ(answer("/app/staff/who", headers), "401") << bad;
  }
  std::string escapes;
  for (int i = 0; i < 5000; ++i) escapes += "a\\b";
  EXPECT_EQ(answer("/app/staff/who", {{"Authorization", "Digest a=\"" + escapes + "\""}}), "401");
}

TEST_F(Digest, SaysWhoHasNoDigest) {
  EXPECT_EQ(curl("clerk:clerk-pässword", "/app/staff/who"), "");
  EXPECT_TRUE(server->logs("the user \"clerk\" has no SHA-256 digest for the realm \"Office\""));
  server->deploy("new", office_war(login_xml("DIGEST", "Annex")));
  EXPECT_TRUE(server->logs("no user has a digest for the realm \"Annex\""));
}

}  // namespace
}  // namespace cattery::test
