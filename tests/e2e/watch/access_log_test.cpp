#include <regex>

#include "tests/e2e/watch/watched.h"

namespace cattery::test {
namespace {

namespace fs = std::filesystem;

class AccessLog : public testing::Test {
 protected:
  fs::path file(const std::string& name = "access.log") const {
    return server.home() / "logs" / name;
  }

  // The line that `ask` adds, with TIME for its time.
  std::string line_of(const std::function<void()>& ask) const {
    const auto lines = [this] { return lines_of(fs::exists(file()) ? read_file(file()) : ""); };
    const std::size_t before = lines().size();
    ask();
    if (!eventually([&] { return lines().size() > before; })) return "none";
    const std::regex time(R"(\[\d\d/[A-Z][a-z]{2}/\d{4}(:\d\d){3} -0330\])");
    return std::regex_replace(lines().back(), time, "TIME");
  }
  std::string line_for(const std::string& target, const Headers& headers = {}) const {
    return line_of([&] { server.get(target, headers); });
  }

  Server server;
};

TEST_F(AccessLog, HasEachRequestInTheCombinedFormat) {
  const std::string hash =
      run_program({"sh", "-c", R"(echo secret | "$0" hash-password)", optimised_binary()}).out;
  server.configure(
      "http:\n  trusted_proxies: [127.0.0.1]\nsecurity:\n  users:\n"
      "    the clerk:\n      roles: [staff]\n      password: " +
      hash);
  server.launch({"TZ=NST3:30"});
  server.deploy("shop", watched_war().web_xml(R"(
    <security-constraint>
      <web-resource-collection><url-pattern>/do/hello</url-pattern></web-resource-collection>
      <auth-constraint><role-name>staff</role-name></auth-constraint>
    </security-constraint>
    <login-config><auth-method>BASIC</auth-method></login-config>)"));

  EXPECT_EQ(line_for("/shop/a.txt?a=%20", {{"Referer", "http://a/"}, {"User-Agent", "b 1"}}),
            R"(127.0.0.1 - - TIME "GET /shop/a.txt?a=%20 HTTP/1.1" 200 6 "http://a/" "b 1")");
  EXPECT_EQ(line_for("/shop/do/hello", {{"Authorization", "Basic dGhlIGNsZXJrOnNlY3JldA=="},
                                        {"X-Forwarded-For", "192.0.2.7"}}),
            R"(192.0.2.7 - the\x20clerk TIME "GET /shop/do/hello HTTP/1.1" 200 5 "-" "-")");
  EXPECT_EQ(line_of([&] { server.request("HEAD", "/shop/a.txt", {{"User-Agent", "\"\\\té"}}); }),
            R"(127.0.0.1 - - TIME "HEAD /shop/a.txt HTTP/1.1" 200 - "-" "\x22\x5c\x09\xc3\xa9")");
  EXPECT_THAT(line_for("/none"), HasSubstr(R"("GET /none HTTP/1.1" 404 )"));
  EXPECT_THAT(line_for("/shop/do/throw"), HasSubstr(R"(" 500 )"));
  EXPECT_EQ(line_for("/%zz"), R"(127.0.0.1 - - TIME "-" 400 - "-" "-")");
  EXPECT_THAT(line_of([&] {
                run_program({"curl", "--noproxy", "*", "--http2-prior-knowledge",
                             fmt::format("http://127.0.0.1:{}/shop/a.txt", server.port())});
              }),
              HasSubstr(R"("GET /shop/a.txt HTTP/2.0" 200 6 "-" "curl/)"));
  EXPECT_THAT(read_file(file()), Not(HasSubstr("/api/")));

  fs::rename(file(), file("moved.log"));
  EXPECT_THAT(line_for("/shop/a.txt?again"), HasSubstr("again"));
  fs::rename(file(), file("rotated.log"));
  write_file(file(), "");
  EXPECT_THAT(line_for("/shop/a.txt?anew"), HasSubstr("anew"));
}

TEST_F(AccessLog, RotatesWithoutLosingOrSplittingALine) {
  server.configure("log: {access_size: 4KB, access_files: 2}").start();
  server.deploy("shop", watched_war());
  Connection connection = server.connect();
  for (int i = 0; i < 400; ++i) connection.request("GET", fmt::format("/shop/a.txt?{}", i));
  ASSERT_EQ(server.stop(), 0);

  EXPECT_FALSE(fs::exists(file("access.3.log")));
  std::string all;
  for (const char* name : {"access.2.log", "access.1.log", "access.log"}) {
    EXPECT_LE(fs::file_size(file(name)), 4096);
    EXPECT_THAT(read_file(file(name)), testing::EndsWith("\n"));
    all += read_file(file(name));
  }
  const std::vector<std::string> lines = lines_of(all);
  EXPECT_GT(all.size(), 7000);
  for (std::size_t i = 0; i < lines.size(); ++i) {
    EXPECT_THAT(lines[i], HasSubstr(fmt::format("?{} ", 400 - lines.size() + i)));
  }
}

TEST_F(AccessLog, AFullDiskCostsLinesButNoRequest) {
  fs::create_directories(file().parent_path());
  fs::create_symlink("/dev/full", file());
  server.start().deploy("shop", watched_war());
  EXPECT_EQ(server.get("/shop/a.txt").status, 200);
  EXPECT_TRUE(server.logs("access.log is losing lines: "));
  EXPECT_THAT(server.log(), HasSubstr("No space left"));
  fs::remove(file());
  EXPECT_THAT(line_for("/shop/a.txt"), HasSubstr(" 200 "));
  EXPECT_TRUE(server.logs("access.log is written again."));
}

TEST_F(AccessLog, CanBeTurnedOffAndStopsTheStartIfItCannotBeOpened) {
  fs::create_directories(file());
  const CommandResult refused = run_cattery({"run", "--home", server.home()});
  EXPECT_EQ(refused.exit_code, 1);
  EXPECT_THAT(refused.err, testing::AllOf(HasSubstr("access.log"), HasSubstr("log.access")));
  fs::remove(file());
  server.configure("log: {access: false}").start().get("/");
  server.stop();
  EXPECT_FALSE(fs::exists(file()));
}

}  // namespace
}  // namespace cattery::test
