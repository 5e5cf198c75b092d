#include <optional>

#include "tests/e2e/wire/site.h"
#include "tests/support/chromium.h"

namespace cattery::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

// The page is loaded only once its script has opened the gate that its image waits at.
constexpr const char* kPage = R"html(<!doctype html><pre id="seen"></pre><img src="do/wait">
<script>
  const text = async (path, options) => (await fetch(path, options)).text();
  const overSocket = message => new Promise((resolve, reject) => {
    const socket = new WebSocket(`wss://${location.host}/app/socket`);
    socket.onopen = () => socket.send(message);
    socket.onmessage = event => resolve(event.data);
    socket.onerror = reject;
  });
  (async () => [
    performance.getEntriesByType('navigation')[0].nextHopProtocol,
    await text('do/who'),
    await text('do/session'),
    await text('do/session'),
    (await text('do/echo', {method: 'POST', body: 'x'.repeat(1000000)})).length,
    (await Promise.all(Array.from({length: 150}, (_, i) => text('lines.txt?' + i)))).join('').length,
    await overSocket('hello'),
  ].join('|'))().catch(String).then(result => {
    seen.textContent = result;
    fetch('do/open');
  });
</script>)html";

std::string lines() {
  std::string text;
  while (text.size() < 100'000) text += "line\n";
  return text;
}

class Clients : public testing::Test {
 protected:
  static void SetUpTestSuite() {
    site.emplace();
    site->start(War().file("index.html", kPage).file("lines.txt", lines()),
                "  gzip: true\n  trusted_proxies: [127.0.0.1]\n",
                fmt::format("  client_ca: {}\n", site->authority.certificate().string()));
  }
  static void TearDownTestSuite() { site.reset(); }

  static inline std::optional<Site> site;
};

TEST_F(Clients, CurlReachesAServletInEveryWay) {
  const std::string plain = site->plain("/do/who");
  const std::string secure = site->secure("/do/who");
  EXPECT_EQ(site->curl({plain}), "HTTP/1.1 false 127.0.0.1 " + plain);
  EXPECT_EQ(site->curl({"--http2", plain}), "HTTP/1.1 false 127.0.0.1 " + plain);
  EXPECT_EQ(site->curl({"--http2-prior-knowledge", plain}), "HTTP/2.0 false 127.0.0.1 " + plain);
  EXPECT_EQ(site->curl({"--http1.1", secure}), "HTTP/1.1 true 127.0.0.1 " + secure);
  EXPECT_EQ(site->curl({"--http2", secure}), "HTTP/2.0 true 127.0.0.1 " + secure);
}

TEST_F(Clients, CurlSendsBodiesAndGetsFilesAndRanges) {
  const TempDir folder;
  const std::string body(3 << 20, 'b');
  write_file(folder / "body", body);
  for (const char* version : {"--http1.1", "--http2"}) {
    SCOPED_TRACE(version);
    EXPECT_TRUE(site->curl({version, "-T", folder / "body", site->secure("/do/echo")}) == body);
    EXPECT_TRUE(site->curl({version, site->secure("/lines.txt")}) == lines());
    EXPECT_EQ(site->curl({version, "--compressed", "-r", "1-3", site->secure("/lines.txt")}),
              "ine");
  }
}

TEST_F(Clients, FilesAndServletsAreCompressed) {
  for (const char* version : {"--http1.1", "--http2"}) {
    for (const char* path : {"/lines.txt", "/do/long"}) {
      EXPECT_TRUE(site->curl({version, "--compressed", "-w", "%header{content-encoding}",
                              site->secure(path)}) == lines() + "gzip")
          << version << path;
    }
  }
  Headers asking{{"Accept-Encoding", "gzip"}};
  asking.emplace_back("If-None-Match",
                      site->server.get("/app/lines.txt", asking).header("ETag").value());
  EXPECT_EQ(site->server.get("/app/lines.txt", asking).status, 304);
}

TEST_F(Clients, AServletSeesWhatTheProxySetsAndNoMore) {
  const Response response = site->server.get("/app/do/who", {{"Host", "shop"},
                                                             {"X-Forwarded-For", "192.0.2.1"},
                                                             {"X-Forwarded-Proto", "https"},
                                                             {"X-Forwarded-Host", "smuggled"},
                                                             {"Forwarded", "for=192.0.2.2"}});
  EXPECT_EQ(response.body, "HTTP/1.1 true 192.0.2.1 https://shop/app/do/who");
}

TEST_F(Clients, AServletSeesTheClientsCertificate) {
  const Identity member = site->authority.issue("/CN=member");
  const std::string url = site->secure("/do/certificate");
  EXPECT_EQ(site->curl({url}), "none");
  EXPECT_EQ(site->curl({"--cert", member.certificate, "--key", member.key, url}), "CN=member");
}

TEST_F(Clients, H2loadGetsEveryAnswer) {
  for (const auto& url :
       {site->secure("/do/who"), site->plain("/do/who"), site->secure("/lines.txt")}) {
    EXPECT_THAT(run_program({"h2load", "-n", "2000", "-c", "4", "-m", "50", "-N", "60", url}).out,
                AllOf(HasSubstr("Application protocol: h2"), HasSubstr("2000 succeeded"),
                      HasSubstr("2000 2xx")));
  }
}

TEST_F(Clients, ChromiumRunsAPageOverHttp2) {
  const TempDir profile;
  std::vector<std::string> command = chromium_options(profile.path());
  command.insert(command.begin(), {"timeout", "120", "chromium", "--ignore-certificate-errors"});
  command.insert(command.end(), {"--dump-dom", site->secure("/")});
  const CommandResult result = run_program(command, {"HOME=" + profile.path().string()});
  EXPECT_THAT(result.out, HasSubstr(fmt::format(">h2|HTTP/2.0 true 127.0.0.1 {}|new|known|1000000|"
                                                "15000000|hello back<",
                                                site->secure("/do/who"))))
      << result.err;
}

}  // namespace
}  // namespace cattery::test
