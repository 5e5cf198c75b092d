#include <fmt/core.h>

#include "tests/server/http/wire.h"
#include "tests/support/certificates.h"
#include "tests/support/process.h"

namespace cattery::http {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::MatchesRegex;
using Words = std::vector<std::string>;

class Tls : public WireTest {
 protected:
  Tls() { options.https = {"127.0.0.1", 0, {own.certificate, own.key}}; }

  TlsFiles& files() { return options.https->files; }

  test::CommandResult curl(Words more = {}) const {
    more.insert(more.begin(), {"curl", "-qsS", "--noproxy", "*", "-m", "60", "--cacert",
                               authority.certificate(), server->https_url() + "/a"});
    return test::run_program(more);
  }

  void serve_facts() {
    serve([](const auto& exchange) {
      const TlsFacts& tls = *exchange->peer().tls;
      answer(*exchange, 200,
             fmt::format("{} {} {} {} {} {}", exchange->request().scheme(),
                         exchange->request().version, tls.protocol, tls.cipher, tls.key_size,
                         tls.session_id));
    });
  }

  bool presents(const std::string& name) const {
    return curl({"-v"}).err.find("subject: CN=" + name) != std::string::npos;
  }

  std::string start_error() {
    try {
      serve_echo();
      return "";
    } catch (const std::runtime_error& error) {
      return error.what();
    }
  }

  // The result of an openssl command.
  fs::path converted(Words command) {
    const fs::path file = folder / std::to_string(++conversions);
    command.insert(command.begin(), "openssl");
    command.insert(command.end(), {"-out", file});
    EXPECT_EQ(test::run_program(command).exit_code, 0);
    return file;
  }

  fs::path expired(const test::Identity& identity) {
    return converted({"x509", "-in", identity.certificate, "-key", identity.key, "-days", "-1"});
  }

  test::Authority authority;
  test::Identity own = authority.issue("/CN=first");
  test::TempDir folder;
  int conversions = 0;
};

TEST_F(Tls, TheHandshakeChoosesTheProtocolAndIsReported) {
  serve_facts();
  EXPECT_THAT(curl({"--tls13-ciphers", "TLS_AES_256_GCM_SHA384"}).out,
              MatchesRegex("https 20 TLSv1.3 TLS_AES_256_GCM_SHA384 256 [0-9a-f]{64}"));
  EXPECT_THAT(curl({"--http1.1", "--tls-max", "1.2", "--ciphers", "AES128"}).out,
              MatchesRegex("https 11 TLSv1.2 TLS_ECDHE_.*_AES_128_GCM_SHA256 128 [0-9a-f]{64}"));
  EXPECT_THAT(curl({"--no-alpn"}).out, HasSubstr("https 11"));
  EXPECT_THAT(curl({"--tls-max", "1.2", "--ciphers", "SHA1"}).err, HasSubstr("handshake failure"));
}

TEST_F(Tls, AResumedSessionKeepsItsId) {
  serve([](const auto& exchange) {
    exchange->begin({.close = true});
    exchange->finish(exchange->peer().tls->session_id);
  });
  for (const char* version : {"1.2", "1.3"}) {
    const std::string ids = curl({"--http1.1", "--tls-max", version, server->https_url()}).out;
    EXPECT_EQ(ids.substr(0, 64), ids.substr(64)) << version;
    EXPECT_NE(ids.substr(0, 64), curl().out);
  }
}

TEST_F(Tls, BothPortsKnowWhereHttpsIs) {
  const auto tell = [](const auto& exchange) {
    answer(*exchange, 200, std::to_string(exchange->peer().https_port));
  };
  serve(tell);
  EXPECT_EQ(connect().request("GET", "/").body, std::to_string(server->https_port()));
  options.redirect_port = 443;
  serve(tell);
  EXPECT_EQ(curl().out, "443");
}

TEST_F(Tls, LargeBodiesAndFilesPassInBothVersions) {
  const std::string content = noise(6 << 20);
  test::write_file(folder / "upload", content);
  for (const char* version : {"--http1.1", "--http2"}) {
    serve_echo();
    EXPECT_TRUE(curl({version, "-T", folder / "upload"}).out == "/a" + content) << version;
    serve([&](const auto& exchange) {
      exchange->write(content);
      exchange->finish(file_with(content), {{"-", 1, content.size() - 1}});
    });
    EXPECT_TRUE(curl({version}).out == content + "-" + content.substr(1)) << version;
  }
  server.reset();
}

TEST_F(Tls, AnUploadThatIsRefusedUnreadStillGetsItsAnswer) {
  test::write_file(folder / "upload", noise(6 << 20));
  serve([](const auto& exchange) { answer(*exchange, 403, "no"); });
  for (const char* version : {"--http1.1", "--http2"}) {
    const test::CommandResult result = curl({version, "-H", "Expect:", "-T", folder / "upload"});
    EXPECT_EQ(result.out + result.err, "no") << version;
  }
}

TEST_F(Tls, AnUpgradedConnectionIsEncryptedAndEndsInGoodOrder) {
  serve_by_hand();
  test::write_file(folder / "input", "GET / HTTP/1.1\r\nHost: h\r\n\r\nearly");
  auto client = std::async([&] {
    return test::run_program({"sh", "-c",
                              R"(openssl s_client -quiet -connect "127.0.0.1:$0" < "$1")",
                              std::to_string(server->https_port()), folder / "input"});
  });
  const auto exchange = next();
  ASSERT_TRUE(exchange->upgrade({}));
  exchange->finish(read_some(*exchange) + " bird");
  const test::CommandResult result = client.get();
  EXPECT_THAT(result.out, testing::EndsWith("\r\n\r\nearly bird"));
  EXPECT_EQ(result.exit_code, 0) << result.err;
}

TEST_F(Tls, TheWrongProtocolOnEitherPortIsToldSo) {
  serve_echo();
  const test::Response response = test::Connection(server->https_port()).request("OPTIONS", "/");
  EXPECT_EQ(response.status, 400);
  EXPECT_THAT(response.body, HasSubstr("This port speaks HTTPS"));
  EXPECT_THAT(sent("\x16\x03\x01").receive().body, HasSubstr("This port speaks plain HTTP"));
}

TEST_F(Tls, AClientCertificateIsOptionalButMustBeTrusted) {
  test::Authority clients;
  const test::Identity member = clients.issue("/CN=member");
  const test::Identity stranger = authority.issue("/CN=stranger");
  files().client_ca = clients.certificate();
  serve([](const auto& exchange) {
    const auto& chain = exchange->peer().tls->client_certificates;
    exchange->begin({.close = true});
    exchange->finish(chain.empty() ? "none" : chain.front());
  });
  EXPECT_EQ(curl().out, "none");
  const std::string der =
      test::read_file(converted({"x509", "-in", member.certificate, "-outform", "DER"}));
  // The second connection resumes the session of the first.
  const test::CommandResult twice =
      curl({"--http1.1", "--cert", member.certificate, "--key", member.key, server->https_url()});
  EXPECT_EQ(twice.out, der + der);
  const test::CommandResult refused = curl({"--cert", stranger.certificate, "--key", stranger.key});
  EXPECT_NE(refused.exit_code, 0);
  EXPECT_EQ(refused.out, "");
}

TEST_F(Tls, BadFilesStopTheStartAndAreNamed) {
  const TlsFiles good = files();
  const auto error_with = [&](const TlsFiles& given) {
    files() = given;
    return start_error();
  };
  EXPECT_THAT(error_with({folder / "absent.pem", good.key}),
              HasSubstr("absent.pem (https.certificate) cannot be read: No such file"));
  EXPECT_THAT(error_with({good.certificate, folder / "absent.pem"}),
              HasSubstr("absent.pem (https.key) cannot be read: No such file"));
  EXPECT_THAT(error_with({good.certificate, good.key, {}, folder / "absent.pem"}),
              HasSubstr("absent.pem (https.client_ca) cannot be read: No such file"));
  EXPECT_THAT(error_with({good.key, good.key}),
              AllOf(HasSubstr("(https.certificate) cannot be used"), HasSubstr("PEM")));
  EXPECT_THAT(error_with({good.certificate, good.certificate}),
              HasSubstr("(https.key) cannot be used"));
  EXPECT_THAT(error_with({good.certificate, good.key, {}, good.key}),
              HasSubstr("(https.client_ca) cannot be used"));
  EXPECT_THAT(error_with({good.certificate, authority.issue().key}),
              HasSubstr("is not the key of"));
  EXPECT_THAT(error_with({good.certificate, converted({"genpkey", "-algorithm", "ed25519"})}),
              HasSubstr("is not the key of"));

  const fs::path locked = converted({"pkey", "-in", good.key, "-aes256", "-passout", "pass:right"});
  EXPECT_THAT(error_with({good.certificate, locked}), HasSubstr("Give its password"));
  EXPECT_THAT(error_with({good.certificate, locked, "s3cret"}),
              AllOf(HasSubstr("does not open it"), testing::Not(HasSubstr("s3cret"))));
  EXPECT_EQ(error_with({good.certificate, locked, "right"}), "");
  EXPECT_EQ(error_with({expired(own), good.key}), "");
}

TEST_F(Tls, OneFileFromAWindowsEditorMayHoldBoth) {
  std::string text = "\xef\xbb\xbf";
  for (const char c : test::read_file(own.key) + test::read_file(own.certificate)) {
    text += c == '\n' ? "\r\n" : std::string(1, c);
  }
  test::write_file(folder / "both.pem", text);
  files() = {folder / "both.pem", folder / "both.pem"};
  serve_echo();
  EXPECT_EQ(curl().out, "/a");
}

TEST_F(Tls, SwappingALinkedFolderReloadsTheFiles) {
  const auto publish = [&](const std::string& name, const test::Identity& identity) {
    identity.install(folder / name);
    fs::create_directory_symlink(folder / name / "conf", folder / "next");
    fs::rename(folder / "next", folder / "data");
  };
  publish("one", own);
  fs::create_symlink("data/certificate.pem", folder / "certificate.pem");
  files() = {folder / "certificate.pem", folder / "data/key.pem"};
  serve_echo();
  EXPECT_TRUE(presents("first"));
  publish("two", authority.issue("/CN=second"));
  EXPECT_TRUE(test::eventually([&] { return presents("second"); }));
}

}  // namespace
}  // namespace cattery::http
