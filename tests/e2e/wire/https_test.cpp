#include "tests/e2e/wire/site.h"

namespace cattery::test {
namespace {

using testing::HasSubstr;

TEST(Https, ARenewalTakesEffectOnceBothFilesAreThere) {
  Site site;
  site.start(War());
  const auto handshake = [&] { return site.curl({"-v", site.secure("/do/who")}); };
  const auto replace = [&](const char* name, std::string_view content) {
    write_file(site.server.home() / "conf" / name, content);
  };
  const Identity second = site.authority.issue("/CN=second");
  const std::string certificate = read_file(second.certificate);

  replace("certificate.pem", certificate.substr(0, certificate.size() / 2));
  EXPECT_TRUE(site.server.logs("(https.certificate) cannot be used"));
  EXPECT_THAT(handshake(), HasSubstr("subject: CN=first"));

  replace("certificate.pem", certificate);
  EXPECT_TRUE(site.server.logs("is not the key of"));
  EXPECT_THAT(handshake(), HasSubstr("subject: CN=first"));

  replace("key.pem", read_file(second.key));
  EXPECT_TRUE(site.server.logs("Reloaded the TLS files"));
  EXPECT_THAT(handshake(), HasSubstr("subject: CN=second"));

  replace("certificate.pem", run_program({"openssl", "x509", "-in", second.certificate, "-key",
                                          second.key, "-days", "-1"})
                                 .out);
  EXPECT_TRUE(site.server.logs("has expired"));
  EXPECT_THAT(handshake(), HasSubstr("certificate verify ok"));
}

TEST(Https, AMissingCertificateStopsTheStart) {
  Server server;
  server.configure("https:\n  listen: 127.0.0.1:0\n");
  const CommandResult result = run_cattery({"run", "--home", server.home()});
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_THAT(result.err, HasSubstr("conf/certificate.pem (https.certificate) cannot be read"));
}

TEST(Https, AnAppThatServedOverItIsUnloaded) {
  Site site;
  site.start(War(), "  gzip: true\n");
  EXPECT_THAT(site.curl({"--compressed", site.secure("/do/long")}), HasSubstr("line\n"));
  EXPECT_LT(site.server.admin("DELETE", "/api/apps/app").status, 300);
  EXPECT_THAT(site.server.admin("POST", "/api/retired/collect").body, HasSubstr("\"unloaded\""));
}

}  // namespace
}  // namespace cattery::test
