#include "tests/e2e/io/io_test.h"
#include "tests/support/certificates.h"

namespace cattery::test {
namespace {

using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

class Fields : public IoTest {
 public:
  static void SetUpTestSuite() {
    authority = std::make_unique<Authority>();
    server = std::make_unique<Server>();
    authority->issue().install(server->home());
    server->configure(fmt::format(
        "http:\n  trusted_proxies: [127.0.0.1]\nhttps:\n  listen: 127.0.0.1:0\n  client_ca: {}\n",
        authority->certificate().string()));
    server->start().deploy("app", io_war());
    ASSERT_NE(server->https_port(), 0);
  }

 protected:
  static std::string url(std::string_view scheme, std::string_view path) {
    return fmt::format("{}://127.0.0.1:{}/app{}", scheme,
                       scheme == "https" ? server->https_port() : server->port(), path);
  }

  static std::string curl(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {"curl", "-sS", "--noproxy", "*", "--max-time", "60",
                                         "--cacert", authority->certificate()});
    const CommandResult result = run_program(arguments);
    return result.out + result.err;
  }

  static inline std::unique_ptr<Authority> authority;
};

TEST_F(Fields, ARequestsTrailersFollowItsBody) {
  Connection client = open("POST", "/fields/takeTrailers", kChunked);
  client.send("2\r\nab\r\n0\r\nSum: 1\r\nsum: 2\r\nOther: x\r\n\r\n");
  EXPECT_EQ(client.receive().body, "false|IllegalStateException|2|true|{other=x, sum=1,2}");
  EXPECT_EQ(client.request("POST", "/app/fields/takeTrailers", {}, "abc").body,
            "true|ok|3|true|{}");
  EXPECT_EQ(curl({"--http2", "-d", "abc", url("https", "/fields/takeTrailers")}),
            "false|IllegalStateException|3|true|{}");
}

TEST_F(Fields, AResponsesTrailersAreAskedForAtItsEnd) {
  const std::string path = "/fields/giveTrailers?name=Sum";
  EXPECT_THAT(open("GET", path, "Connection: close\r\n").receive_rest(),
              EndsWith("\r\n\r\n7\r\nok|true\r\n0\r\nSum: late  value\r\n\r\n"));
  EXPECT_THAT(curl({"--http2", "-D", "-", url("https", path)}), HasSubstr("sum: late  value"));
}

TEST_F(Fields, TrailersThatCannotBeSentAreRefused) {
  EXPECT_EQ(open("GET", "/fields/giveTrailers?name=Sum&flush").receive().body,
            "IllegalStateException|false");
  EXPECT_EQ(open("GET", "/fields/giveTrailers?name=Sum", "", "1.0").receive().body,
            "IllegalStateException|false");
  EXPECT_THAT(open("GET", "/fields/giveTrailers?name=no+name").receive_rest(),
              Not(HasSubstr("200")));
  EXPECT_TRUE(server->logs("\"no name\" is not a valid header name"));
}

TEST_F(Fields, EarlyHintsCarryTheFieldsSoFarAndCommitNothing) {
  Connection client = open("GET", "/fields/hints");
  const Response hints = client.receive();
  EXPECT_EQ(hints.status, 103);
  EXPECT_EQ(hints.header("Link"), "</a.css>; rel=preload");
  EXPECT_EQ(hints.header("Later"), std::nullopt);
  const Response last = client.receive();
  EXPECT_EQ(last.body, "false|200");
  EXPECT_EQ(last.header("Link"), hints.header("Link"));
  EXPECT_EQ(open("GET", "/fields/hints", "", "1.0").receive().status, 200);
}

TEST_F(Fields, ARequestKnowsItsProtocol) {
  const std::string plain = url("http", "/fields/origin");
  const std::string secure = url("https", "/fields/origin");
  EXPECT_EQ(curl({"--http1.0", plain}), plain + "|false|127.0.0.1|HTTP/1.0||http/1.0|false");
  EXPECT_EQ(curl({"--http1.1", secure}), secure + "|true|127.0.0.1|HTTP/1.1||http/1.1|true");
  EXPECT_EQ(curl({"--http2", secure}), secure + "|true|127.0.0.1|HTTP/2.0|1|h2|true");
  EXPECT_EQ(curl({"--http2-prior-knowledge", plain}),
            plain + "|false|127.0.0.1|HTTP/2.0|1|h2c|false");
}

TEST_F(Fields, ATrustedProxySaysWhoAskedAndHow) {
  const Headers fields{
      {"Host", "shop.example"}, {"X-Forwarded-For", "192.0.2.7"}, {"X-Forwarded-Proto", "https"}};
  EXPECT_EQ(server->get("/app/fields/origin", fields).body,
            "https://shop.example/app/fields/origin|true|192.0.2.7|HTTP/1.1||http/1.1|false");
}

TEST_F(Fields, AttributesDescribeTheTlsHandshake) {
  const Identity client = authority->issue("/CN=buyer");
  const std::string secure = url("https", "/fields/tls");
  EXPECT_EQ(curl({"--tls13-ciphers", "TLS_AES_128_GCM_SHA256", secure}),
            "TLSv1.3|TLS_AES_128_GCM_SHA256|128|null|true");
  EXPECT_THAT(curl({"--cert", client.certificate, "--key", client.key, secure}),
              EndsWith("|CN=buyer|true"));
  EXPECT_EQ(server->get("/app/fields/tls").body, "null|null|null|null|false");
}

TEST_F(Fields, ListenersCopyALongBodyOverTlsAndHttp2) {
  const TempDir folder;
  const std::string text = long_text();
  write_file(folder.path() / "body", text);
  for (const char* version : {"--http1.1", "--http2"}) {
    EXPECT_TRUE(curl({version, "-T", folder.path() / "body", url("https", "/do/echo")}) == text)
        << version;
  }
}

}  // namespace
}  // namespace cattery::test
