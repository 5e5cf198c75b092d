#include <list>

#include "tests/e2e/hardening/app.h"
#include "tests/support/raw_zip.h"

namespace cattery::test {
namespace {

namespace fs = std::filesystem;

// With 1 GB of memory, half a minute of CPU, and no file above 128 MB.
std::vector<std::string> capped_command() {
  return {"prlimit", "--data=1073741824", "--cpu=30", "--fsize=134217728", optimised_binary()};
}

// A real bomb, each of whose entries is 8 MB of zeros. They may all share one's data.
std::string zip_bomb(int count, bool overlaps = false) {
  static const std::string one = Jar().file("00000.class", std::string(8 << 20, 0)).bytes();
  const std::size_t size = one.rfind("PK\1\2");
  std::string record = one.substr(size, one.rfind("PK\5\6") - size);
  const std::string data = repeated(one.substr(0, size), overlaps ? 1 : count);
  std::string directory;
  for (int i = 0; i < count; ++i) {
    directory +=
        record.replace(42, 9, little(overlaps ? 0 : i * size, 4) + fmt::format("{:05}", i));
  }
  return data + directory + "PK\5\6" + little(0, 4) + little(count, 2) + little(count, 2) +
         little(directory.size(), 4) + little(data.size(), 4) + little(0, 2);
}

std::string laughing_xml(const std::string& root, const std::string& inside) {
  std::string entities = R"(<!ENTITY e0 "laugh">)";
  for (int i = 1; i <= 10; ++i) {
    entities += fmt::format(R"(<!ENTITY e{} "{}">)", i, repeated(fmt::format("&e{};", i - 1), 10));
  }
  return fmt::format("<!DOCTYPE {0} [{1}]><{0}><{2}>&e10;</{2}></{0}>", root, entities, inside);
}

class Harmful : public testing::Test {
 protected:
  void start(std::string_view yaml = "") {
    write_file(outside / "secret", "hush-hush");
    server.set_command(capped_command());
    server.configure("core: {options: [-Xmx64m], archive_after: null}\n" + std::string(yaml))
        .start();
  }

  std::vector<fs::path> files() const {
    std::vector<fs::path> all;
    for (const fs::path& path : fs::recursive_directory_iterator(server.home())) {
      const bool is_cache = path.native().find("/work/cache/") != std::string::npos;
      if (!fs::is_directory(path) && !is_cache) all.push_back(path);
    }
    return all;
  }

  void expect_refused(const std::string& war, const std::string& cause) {
    const std::vector<fs::path> before = files();
    const Response response = server.admin("PUT", "/api/apps/shop", war);
    EXPECT_EQ(response.status, 422) << cause;
    EXPECT_THAT(response.body, AllOf(HasSubstr(cause), Not(HasSubstr("hush-hush"))));
    EXPECT_TRUE(eventually([&] { return files() == before; }))
        << cause << testing::PrintToString(files());
    EXPECT_LT(server.peak_resident_mb(), 400) << cause;
  }

  std::string peeking_xml(const std::string& root, const std::string& inside) const {
    return fmt::format(
        R"(<!DOCTYPE {0} [<!ENTITY e SYSTEM "file://{1}">]><{0}><{2}>&e;</{2}></{0}>)", root,
        (outside / "secret").string(), inside);
  }

  bool is_refused_for(const std::string& app, const std::string& cause) const {
    return eventually([&] {
      return server.admin("GET", "/api/apps/" + app).body.find(cause) != std::string::npos;
    });
  }

  TempDir outside;
  Server server;
};

TEST_F(Harmful, EntriesAndLinksStayInTheirFolder) {
  start();
  const std::string escape = repeated("../", 20) + (outside / "planted").string();
  for (const std::string& name :
       {escape, (outside / "planted").string(), std::string("..\\planted")}) {
    expect_refused(raw_zip({{"index.html"}, {name}}), "outside its folder");
  }
  expect_refused(raw_zip({{"out", outside.path(), S_IFLNK}, {"out/planted"}}), "leads outside");
  expect_refused(raw_zip({{"WEB-INF/lib/a.jar", raw_zip({{"META-INF/resources/" + escape}})}}),
                 "outside its folder");
  expect_refused(
      raw_zip({{"WEB-INF/lib/a.jar",
                raw_zip({{"META-INF/resources/web.xml", "../../../web.xml", S_IFLNK}})}}),
      "leads outside");
  EXPECT_FALSE(fs::exists(outside / "planted"));
}

TEST_F(Harmful, AFoldersLinksLeaveItOnlyIfTheConfigSaysSo) {
  for (const char* app : {"shut", "open", "circle"}) {
    const fs::path folder = server.home() / "webapps" / app;
    write_file(folder / "index.html", "welcome");
    fs::create_symlink("index.html", folder / "same.html");
    fs::create_directory_symlink(outside.path(), folder / "out");
  }
  fs::create_directory_symlink("..", server.home() / "webapps/circle/up");
  start("apps: {open: {deploy: {follow_links: true}}, circle: {deploy: {follow_links: true}}}");
  EXPECT_TRUE(is_refused_for("shut", "deploy.follow_links"));
  EXPECT_TRUE(is_refused_for("circle", "leads in a circle"));
  EXPECT_NE(server.get("/shut/out/secret").status, 200);
  EXPECT_EQ(server.get("/open/out/secret").body, "hush-hush");
  fs::remove(server.home() / "webapps/shut/out");
  EXPECT_TRUE(eventually([&] { return server.get("/shut/same.html").body == "welcome"; }));
}

TEST_F(Harmful, BombsAreRefused) {
  start();
  expect_refused(zip_bomb(500), "zip bomb");
  expect_refused(War().file("WEB-INF/lib/a.jar", zip_bomb(500)).bytes(),
                 "WEB-INF/lib/a.jar is refused");
  expect_refused(zip_bomb(60'000, true), "entries overlap");
  War many;
  for (int i = 0; i < 100; ++i) many.file(fmt::format("WEB-INF/lib/{}.jar", i), zip_bomb(30));
  expect_refused(many.bytes(), "with the jars before it");
  expect_refused(raw_zip({{repeated("a/", 30'000)}}), "limits.archive_nesting");
  expect_refused(
      War().lib("a.jar", Jar().file("META-INF/MANIFEST.MF", std::string(20 << 20, '\n'))).bytes(),
      "manifest is over 16 MB");

  std::vector<Raw> deep(12'000);
  for (std::size_t i = 0; i < deep.size(); ++i)
    deep[i].name = std::to_string(i) + repeated("/a", 99);
  expect_refused(raw_zip(deep), "limits.archive_entries");

  std::vector<Raw> links{{"0/" + std::string(60'000, 'n')}};
  for (int i = 2; i < 50; ++i) {
    links.push_back({fmt::format("{}/{}", i / 2, i), fmt::format("../{}", i / 2 - 1), S_IFLNK});
  }
  expect_refused(raw_zip(links), "128 MB of names");
  EXPECT_TRUE(eventually([&] { return fs::is_empty(server.home() / "work/cache/jars"); }));
}

TEST_F(Harmful, XmlNeitherReadsFilesNorGrows) {
  start();
  const auto with = [](const std::string& path, const std::string& xml) {
    return War().file(path, xml).bytes();
  };
  for (const std::string& xml :
       {peeking_xml("web-app", "display-name"), laughing_xml("web-app", "display-name"),
        "<!DOCTYPE web-app [<!ENTITY e '<" + std::string(40'000, 'x') + "/>'>]><web-app>" +
            repeated("&e;", 100'000) + "</web-app>",
        "<web-app>" + repeated("<a>", 100'000), "<web-app>" + std::string(20 << 20, ' '),
        "<!DOCTYPE web-app [<!ENTITY e '" + std::string(100'000, 'x') + "'>]><web-app>" +
            repeated("&e;", 100'000) + "</web-app>"}) {
    expect_refused(with("WEB-INF/web.xml", xml), "WEB-INF/web.xml");
  }
  expect_refused(with("META-INF/context.xml", peeking_xml("Context", "WatchedResource")),
                 "context.xml");
  expect_refused(
      raw_zip({{"WEB-INF/lib/a.jar",
                raw_zip({{"META-INF/web-fragment.xml", laughing_xml("web-fragment", "name")}})}}),
      "web-fragment.xml");
  // Jasper reads these.
  for (const std::string& xml :
       {peeking_xml("taglib", "listener-class"), laughing_xml("taglib", "listener-class")}) {
    expect_refused(with("WEB-INF/a.tld", xml), "a.tld");
  }
  server.deploy(
      "shop",
      War().file("a.jspx", peeking_xml("html", "p")).file("b.jspx", laughing_xml("html", "p")));
  EXPECT_EQ(server.get("/shop/a.jspx").status, 500);
  EXPECT_EQ(server.get("/shop/b.jspx").status, 500);
  EXPECT_THAT(server.log(), Not(HasSubstr("hush-hush")));
}

TEST_F(Harmful, YamlAliasesDoNotGrow) {
  std::string yaml = "apps:\n  a0: &a0 {after: [x]}\n";
  for (int i = 1; i <= 12; ++i) {
    yaml +=
        fmt::format("  a{0}: &a{0} {{<<: [{1}]}}\n", i, repeated(fmt::format("*a{}, ", i - 1), 10));
  }
  server.configure(yaml);
  std::vector<std::string> command = capped_command();
  command.insert(command.end(), {"run", "--home", server.home()});
  const CommandResult result = run_program(command);
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_THAT(result.err, HasSubstr("cattery.yaml:1: with its aliases written out"));
}

TEST_F(Harmful, TheLimitsOfArchivesCanBeSet) {
  start(
      "limits: {archive_size: 10KB, archive_entries: 5, archive_nesting: 2}\n"
      "apps: {big: {limits: {archive_size: 1GB, archive_ratio: 100000, archive_entries: 50}}}");
  expect_refused(War().file("a", std::string(20'000, 0)).bytes(), "limits.archive_size");
  expect_refused(raw_zip({{"1"}, {"2"}, {"3"}, {"4"}, {"5"}, {"6"}}), "limits.archive_entries");
  expect_refused(raw_zip({{"a/b/c/d"}}), "limits.archive_nesting");
  EXPECT_EQ(server.admin("PUT", "/api/apps/shop", std::string(20'000, 0)).status, 413);
  EXPECT_EQ(server.try_deploy("big", War().file("WEB-INF/lib/a.jar", zip_bomb(40))).status, 201);
}

TEST_F(Harmful, TheLimitsOfRequestsCanBeSet) {
  start(
      "apps: {small: {limits: {parameters: 3, form_size: 1KB, parts: 2, part_header_size: 256B, "
      "sessions: 2}}}");
  for (const char* app : {"small", "usual"}) server.deploy(app, plain_app());
  const std::string form = "application/x-www-form-urlencoded";
  const std::string multipart = "multipart/form-data; boundary=B";
  const auto parts = [](int count, std::size_t name_size) {
    return repeated("--B\r\nContent-Disposition: form-data; name=" + std::string(name_size, 'n') +
                        "\r\n\r\n\r\n",
                    count) +
           "--B--";
  };
  const auto status = [&](const std::string& app, const std::string& type,
                          const std::string& body) {
    return server
        .request("POST", "/" + app + (type == form ? "/do/parameters" : "/do/parts"),
                 {{"Content-Type", type}}, body)
        .status;
  };
  // What fits the small limit, what passes that, and what passes the usual one.
  const std::vector<std::tuple<std::string, std::string, std::string, std::string, int>> cases{
      {form, "a&b&c", "a&b&c&d", repeated("a&", 10'001), 400},
      {form, std::string(1024, 'a'), std::string(1025, 'a'), std::string((2 << 20) + 1, 'a'), 413},
      {multipart, parts(2, 1), parts(3, 1), parts(1001, 1), 413},
      {multipart, parts(1, 200), parts(1, 300), parts(1, 9000), 413}};
  for (const auto& [type, fitting, larger, huge, refusal] : cases) {
    EXPECT_EQ(status("small", type, fitting), 200);
    EXPECT_EQ(status("small", type, larger), refusal);
    EXPECT_EQ(status("usual", type, larger), 200);
    EXPECT_EQ(status("usual", type, huge), refusal);
  }

  const std::string first = server.get("/small/do/session").cookie();
  EXPECT_EQ(server.get("/small/do/session").status, 200);
  EXPECT_EQ(server.get("/small/do/session").status, 503);
  EXPECT_EQ(server.get("/small/do/session", {{"Cookie", first}}).body, "false");
  server.get("/small/do/logout", {{"Cookie", first}});
  EXPECT_EQ(server.get("/small/do/session").body, "true");
  EXPECT_TRUE(server.logs("limits.sessions"));
  EXPECT_EQ(server.get("/usual/" + std::string(20'000, 'u')).status, 414);
  EXPECT_EQ(server.get("/usual/", {{"Note", std::string(20'000, 'n')}}).status, 431);
  EXPECT_LT(server.peak_resident_mb(), 400);
}

TEST_F(Harmful, CrowdsOfSilentClientsAreHeldToTheLimits) {
  start(
      "http:\n  workers: 4\n  queue: 20\n  max_slow_clients: 10\n  max_connections: 100\n  "
      "timeout: 2s");
  server.deploy("shop", plain_app().file("large.bin", std::string(8 << 20, 0)));
  const std::string upload =
      "POST /shop/do/parameters HTTP/1.1\r\nHost: a\r\nContent-Length: 100000\r\n"
      "Content-Type: application/x-www-form-urlencoded\r\n\r\n";
  for (const std::string& start :
       {"GET / HTTP/1.1\r\nNote: " + std::string(15'000, 'n'), upload,
        std::string("GET /shop/large.bin HTTP/1.1\r\nHost: a\r\n\r\n")}) {
    std::list<Connection> crowd;
    for (int i = 0; i < 300; ++i) crowd.emplace_back(server.connect()).send(start);
    EXPECT_TRUE(eventually([&] { return server.get("/shop/do/parameters?a=1").body == "a=[1]"; }));
    const auto count = [&](const char* what) {
      return std::distance(fs::directory_iterator(fmt::format("/proc/{}/{}", server.pid(), what)),
                           {});
    };
    EXPECT_LT(count("task"), 100);
    // The timeout drops the rest.
    EXPECT_TRUE(eventually([&] { return count("fd") < 60; }));
  }
  EXPECT_LT(server.peak_resident_mb(), 400);
}

}  // namespace
}  // namespace cattery::test
