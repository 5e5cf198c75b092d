#include "server/config/config.h"

#include <gmock/gmock.h>

#include "tests/support/files.h"

namespace cattery::config {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class ConfigTest : public testing::Test {
 protected:
  Config read(std::string_view yaml) {
    test::write_file(home / "conf/cattery.yaml", yaml);
    return load(home.path(), {"threads", "timers"});
  }

  // The message, from the file's name on.
  std::string error(std::string_view yaml) {
    try {
      read(yaml);
    } catch (const std::runtime_error& failure) {
      return std::string(failure.what()).substr((home / "conf/").string().size());
    }
    return "accepted";
  }

  test::TempDir home;
  const Config defaults = load(home.path(), {"threads", "timers"});
};

TEST_F(ConfigTest, NoFileGivesTheDefaults) {
  EXPECT_EQ(defaults.home, home.path());
  EXPECT_EQ(defaults.http.listen, (Address{"0.0.0.0", 8080}));
  EXPECT_THAT(defaults.settings_for("shop").loader.shared, ElementsAre(home / "lib"));
}

TEST_F(ConfigTest, TheShippedFileSpellsOutTheDefaults) {
  EXPECT_EQ(read(test::read_file(test::source_dir() / "conf/cattery.yaml")), defaults);
}

TEST_F(ConfigTest, TheKubernetesExampleOpensTheProbesAndSharesSessions) {
  ::setenv("REDIS_PASSWORD", "a#b", 1);
  const Config config =
      read(test::read_file(test::source_dir() / "packaging/kubernetes/cattery.yaml"));
  EXPECT_EQ(config.admin.listen, (Address{"0.0.0.0", 8081}));
  EXPECT_EQ(config.sessions.redis, (Redis{"redis", 6379, 0, "", "a#b"}));
}

TEST_F(ConfigTest, EmptyFilesAndSectionsChangeNothing) {
  for (const char* yaml : {"", "# Nothing.\n", "---\n", "http:\n#  workers: 1\napps: {}\n---\n",
                           "core:\n  options:\n#   - -Xmx1g\n  java_home:\n"}) {
    EXPECT_EQ(read(yaml), defaults) << yaml;
  }
}

TEST_F(ConfigTest, ReadsEveryKey) {
  Config config = read(R"(
http: {listen: "[::1]:0", workers: 8, queue: 0, max_header_size: 1 MB, timeout: 1.5s}
admin: {listen: "localhost:9"}
core:
  java_home: ../jdk/
  mode: interpreter
  options: [-Xmx1g, -Dtitle=two words]
  agents: [a.jar, /opt/b.jar=x=../y]
loader:
  delegation: parent-first
  parent_first: [org.a]
  child_first: [org.b.*, org.c.]
  hidden: org.d
  shared: [lib/, /opt/x.jar]
deploy: {strategy: stop-first, check: off, start_timeout: 2m, drain_timeout: 0s}
)");
  EXPECT_EQ(config.http, (Http{.listen = {"::1", 0},
                               .workers = 8,
                               .queue = 0,
                               .max_header_size = 1 << 20,
                               .timeout = 1500ms}));
  EXPECT_EQ(config.admin.listen, (Address{"127.0.0.1", 9}));
  EXPECT_EQ(config.core, (Core{home.path().parent_path() / "jdk",
                               Mode::interpreter,
                               {"-Xmx1g", "-Dtitle=two words"},
                               {home / "a.jar", "/opt/b.jar=x=../y"}}));
  EXPECT_EQ(config.defaults.loader,
            (Loader{{delegation::Order::parent_first, {"org.a"}, {"org.b", "org.c"}, {"org.d"}},
                    {home / "lib", "/opt/x.jar"}}));
  EXPECT_EQ(config.defaults.deploy, (Deploy{Strategy::stop_first, Check::off, 2min, 0s}));
}

TEST_F(ConfigTest, APortAloneLeavesTheAdminEndpointOnLoopback) {
  Config config = read("http: {listen: 80}\nadmin: {listen: ':81'}");
  EXPECT_EQ(config.http.listen, (Address{"0.0.0.0", 80}));
  EXPECT_EQ(config.admin.listen, (Address{"127.0.0.1", 81}));
}

TEST_F(ConfigTest, AnAppsKeysLieOverDefaultsThatComeLaterInTheFile) {
  Config config = read(R"(
apps:
  a#b:
    loader: {child_first: [org.a]}
    deploy: {drain_timeout: 1s}
loader: {parent_first: [org.a, org.b]}
deploy: {strategy: stop-first}
)");
  const AppSettings& app = config.settings_for("a#b");
  EXPECT_THAT(app.loader.policy.parent_first, ElementsAre("org.b"));
  EXPECT_THAT(app.loader.policy.child_first, ElementsAre("org.a"));
  EXPECT_EQ(app.deploy, (Deploy{Strategy::stop_first, Check::warn, 5min, 1s}));
  EXPECT_THAT(config.settings_for("other").loader.policy.child_first, IsEmpty());
}

TEST_F(ConfigTest, TheAdminEndpointLeavesLoopbackOnlyWithTlsOrBySaying) {
  for (const std::string address : {"0.0.0.0:1", "10.0.0.1:1", "'[::]:1'"}) {
    EXPECT_THAT(error("admin:\n  listen: " + address),
                HasSubstr(":2: admin.listen: beyond loopback"));
    EXPECT_EQ(error("admin: {insecure: true, listen: " + address + "}"), "accepted");
    EXPECT_EQ(error("admin: {https_listen: " + address + "}"), "accepted");
  }
  EXPECT_EQ(error("admin: {listen: '[::1]:1'}"), "accepted");
  EXPECT_EQ(error("admin: {listen: '127.0.0.2:1'}"), "accepted");
}

TEST_F(ConfigTest, ReadsTheLimits) {
  const Config config = read(R"(
http: {queue_timeout: 1s, max_connections: 2, max_slow_clients: 3, max_streams: 4}
limits: {archive_size: 20GB, archive_entries: 1, archive_nesting: 2, archive_ratio: 3, parameters: 4}
apps: {shop: {limits: {form_size: 1GB, parts: 5, part_header_size: 1KB, sessions: 6}}})");
  EXPECT_EQ(
      config.http,
      (Http{.queue_timeout = 1s, .max_connections = 2, .max_slow_clients = 3, .max_streams = 4}));
  EXPECT_EQ(config.settings_for("shop").limits,
            (Limits{{20ULL << 30, 1, 2, 3}, 4, 1 << 30, 5, 1024, 6}));
}

TEST_F(ConfigTest, ReadsTheLogsAndTheSessionStore) {
  const Config config = read(R"(
log: {format: json, app_output: false, access: false, access_size: 3GB, access_files: 0}
sessions: {redis: "redis://app:p%40ss@[::1]:7000/3", prefix: "eu:", timeout: 1s, in_memory: blog}
)");
  EXPECT_EQ(config.log, (Log{LogFormat::json, false, false, 3ULL << 30, 0}));
  EXPECT_EQ(config.sessions, (Sessions{Redis{"::1", 7000, 3, "app", "p@ss"}, "eu:", 1s, {"blog"}}));
  EXPECT_EQ(read("sessions: {redis: 'valkey://store/', password: 'a#b'}").sessions.redis,
            (Redis{"store", 6379, 0, "", "a#b"}));
  EXPECT_THAT(error("sessions: {redis: 'rediss://store'}"), HasSubstr("TLS"));
  for (const char* url : {"store:6379", "redis://:hush#hush@store", "redis://hush@store",
                          "redis://:hush@store/one", "redis://store:70000"}) {
    EXPECT_THAT(error(std::string("sessions:\n  redis: '") + url + "'"),
                testing::AllOf(HasSubstr(":2: sessions.redis"), testing::Not(HasSubstr("hush"))));
  }
}

TEST_F(ConfigTest, AliasesAndMergesStandForWhatTheyName) {
  EXPECT_EQ(read(R"(
apps:
  a: {deploy: &usual {check: strict, strategy: stop-first}}
  b: {deploy: {check: off, <<: *usual}}
  c: {deploy: {<<: [{check: off}, *usual]}})"),
            read(R"(
apps:
  a: {deploy: {check: strict, strategy: stop-first}}
  b: {deploy: {check: off, strategy: stop-first}}
  c: {deploy: {check: off, strategy: stop-first}})"));
}

TEST_F(ConfigTest, RefusesWhatWouldGrowWithoutEnd) {
  EXPECT_THAT(error("apps: &self {<<: *self}"), HasSubstr("aliases written out"));
  EXPECT_THAT(error("apps: " + std::string(100'000, '[')), HasSubstr("not valid YAML"));
  EXPECT_THAT(error("#" + std::string(1 << 20, 'x')), HasSubstr("larger than 1 MB"));
}

TEST_F(ConfigTest, ReadsEveryKindOfLineEnd) {
  EXPECT_EQ(read("# Comment.\rhttp:\r  workers: 3\r").http.workers, 3);
  EXPECT_EQ(read("\xEF\xBB\xBFhttp:\r\n  workers: 3\r\n  timeout: 5s\r\n"),
            read("http: {workers: 3, timeout: 5s}"));
}

TEST_F(ConfigTest, NamesTheLineAndTheNearestSpelling) {
  EXPECT_EQ(error("apps:\n  shop:\n    loader:\n      parent-first: [a]\n"),
            "cattery.yaml:4: apps.shop.loader.parent-first: unknown key. Did you mean "
            "\"parent_first\"? Valid here: delegation, parent_first, child_first, hidden, shared, "
            "extra.");
  EXPECT_EQ(error("\ncore:\n  mode: Interpreted\n"),
            "cattery.yaml:3: core.mode: unknown value \"Interpreted\". Did you mean "
            "\"interpreter\"? Valid here: mixed, interpreter.");
}

TEST_F(ConfigTest, NamesTheCauseOfEachMistake) {
  const std::pair<const char*, const char*> mistakes[] = {
      {"http:\n  queue: 1\n  queue: 2", ":3: http.queue: already set on line 2"},
      {"apps:\n  a:\n  a:", ":3: apps.a: already set on line 2"},
      {"http:\n  workers:\n  queue: 1", ":2: http.workers: the value is missing"},
      {"http: {workers: 0}", "a whole number from 1"},
      {"http: {workers: 99999999999}", "a whole number from 1"},
      {"http: {queue: -1}", "a whole number from 0"},
      {"http: {workers: [1]}", "expected one value, but found a list"},
      {"http: {timeout: 60}", "with its unit"},
      {"http: {timeout: 0s}", "above zero"},
      {"http: {timeout: nans}", "with its unit"},
      {"http: {timeout: 9999h}", "up to 596h"},
      {"http: {max_header_size: 16}", "such as 16KB"},
      {"http: {listen: '0.0.0.0:65536'}", "a port up to 65535"},
      {"http: {listen: 'shop:80'}", "an IP address"},
      {"http: {listen: 127.0.0.1}", "an IP address and a port"},
      {"http:\n  listen: [::]:80", "quotes"},
      {"http:\n  workers:4", "a space after each colon"},
      {"http:\n\tworkers: 4", R"(2: "\tworkers: 4")"},
      {"http:\n  queue: 1\n  workers:\u00A04\n  timeout: 1s", R"(workers:\xa04)"},
      {"http.workers: 4", "each part of a dotted name"},
      {"- http", "found a list"},
      {"http: {}\n---\nadmin: {}", ":3: a second YAML document"},
      {"core: {options: -Xms1g -Xmx1g}", "one JVM option in each item"},
      {"core: {options: [-Da=1 -Db=2]}", "one JVM option in each item"},
      {"core: {options: -Djava.ext.dirs=ext}", "in loader.shared"},
      {"core: {options: -Djava.endorsed.dirs=old}", "in loader.shared"},
      {"core: {java_home: ~/jdk}", "not expanded"},
      {"loader:\n  hidden:\n    - a\n    - org/b", ":4: loader.hidden: expected one package"},
      {"loader:\n  hidden: org.a, org.b", "one package in each item"},
      {"loader: {parent_first: [a], child_first: [a]}", "a is in both"},
      {"apps: {shop.war: {}}", "not an app's name"},
      {"apps: {shop: {http: {}}}", "apps.shop.http: unknown key"},
  };
  for (auto [yaml, message] : mistakes) EXPECT_THAT(error(yaml), HasSubstr(message)) << yaml;
}

TEST_F(ConfigTest, ReadsTheListeners) {
  Config config = read(R"(
http: {gzip: true, gzip_min_size: 1KB, gzip_types: Text/CSV, trusted_proxies: [10.0.0.0/8, "::1"]}
https: {listen: 443, key: /etc/k.pem, key_password: word, client_ca: ca.pem, redirect_port: 8}
)");
  EXPECT_TRUE(config.http.gzip);
  EXPECT_TRUE(read("http: {gzip: TRUE}").http.gzip);
  EXPECT_FALSE(read("http: {gzip: off}").http.gzip);
  EXPECT_THAT(error("http: {gzip: force}"), HasSubstr("expected true or false"));
  EXPECT_EQ(config.http.gzip_min_size, 1024);
  EXPECT_THAT(config.http.gzip_types, ElementsAre("text/csv"));
  EXPECT_THAT(config.http.trusted_proxies, ElementsAre("10.0.0.0/8", "::1"));
  EXPECT_EQ(config.https, (Https{Address{"0.0.0.0", 443}, home / "conf/certificate.pem",
                                 "/etc/k.pem", "word", home / "ca.pem", 8}));
  EXPECT_THAT(error("http: {trusted_proxies: 10.0.0.0/33}"), HasSubstr("IP address or range"));
  EXPECT_THAT(error("http: {trusted_proxies: proxy.test}"), HasSubstr("IP address or range"));
  EXPECT_THAT(error("http:\n  gzip_types: text/css,text/html"), HasSubstr("one media type"));
}

TEST_F(ConfigTest, AnAppsUsersReplaceTheGeneralOnes) {
  Config config = read(R"(
security:
  users: {clerk: {roles: staff}}
  ldap: {url: "ldap://127.0.0.1", user_pattern: "uid={0}"}
apps:
  shop: {security: {users: {buyer: {roles: [a, b]}}, ldap: null}}
  blog: {after: shop, source: ../blog.war, parameters: {empty: ""}}
)");
  const Security& shop = config.settings_for("shop").security;
  EXPECT_THAT(shop.users, ElementsAre(testing::Pair("buyer", User{{}, {}, {"a", "b"}})));
  EXPECT_FALSE(shop.ldap);
  const AppSettings& blog = config.settings_for("blog");
  EXPECT_EQ(blog.security, config.defaults.security);
  EXPECT_THAT(blog.after, ElementsAre("shop"));
  EXPECT_EQ(blog.source, home.path().parent_path() / "blog.war");
  EXPECT_EQ(blog.parameters, (Texts{{"empty", ""}}));
  EXPECT_THAT(error("security: {ldap: {url: \"ldap://a\"}}"), HasSubstr("exactly one of"));
  EXPECT_THAT(error("security: {data_source: {name: x}}"), HasSubstr("password_query"));
  EXPECT_THAT(error("security:\n  users:\n    clerk:\n      roles: a, b"), HasSubstr("one role"));
}

TEST_F(ConfigTest, ReadsNames) {
  Config config = read(R"(
naming:
  resources: {jdbc/shop: {url: "jdbc:h2:mem:", password: ""}}
  environment: {limit: {value: 010, type: java.lang.Integer}, region: eu}
apps: {shop: {naming: {links: {jdbc/db: jdbc/shop}}}}
)");
  EXPECT_EQ(config.naming.resources["jdbc/shop"],
            (Texts{{"url", "jdbc:h2:mem:"}, {"password", ""}}));
  EXPECT_EQ(config.naming.environment["limit"], (EnvironmentEntry{"010", "java.lang.Integer"}));
  EXPECT_EQ(config.naming.environment["region"], (EnvironmentEntry{"eu", ""}));
  EXPECT_EQ(config.settings_for("shop").naming, (Naming{{}, {}, {{"jdbc/db", "jdbc/shop"}}}));
  EXPECT_THAT(error("naming: {links: {a: b}}"), HasSubstr("unknown key"));
}

TEST_F(ConfigTest, MessagesQuoteNoPassword) {
  for (const char* yaml :
       {"security: {users: {clerk: sesame}}", "security: {users: {clerk: {password: sesame}}}",
        "naming: {resources: {db: sesame}}"}) {
    EXPECT_THAT(error(yaml), testing::AllOf(HasSubstr("cattery.yaml:1"), Not(HasSubstr("sesame"))));
  }
}

TEST_F(ConfigTest, ValuesComeFromTheEnvironment) {
  ::setenv("CATTERY_TEST_PORT", "81", 1);
  ::setenv("CATTERY_TEST_WORD", "a: [b] #${CATTERY_TEST_PORT}", 1);
  ::setenv("CATTERY_TEST_EMPTY", "", 1);
  Config config = read(R"(
http:
  listen: 127.0.0.1:${CATTERY_TEST_PORT}
  workers: ${CATTERY_TEST_UNSET:-7}
  queue: ${CATTERY_TEST_EMPTY:-8}
naming:
  environment:
    word: ${CATTERY_TEST_WORD}
    data: ${catalina.base}/data
    kept: $${CATTERY_TEST_PORT} ${user.dir} $5 ${open
)");
  EXPECT_EQ(config.http.listen.port, 81);
  EXPECT_EQ(config.http.workers, 7);
  EXPECT_EQ(config.http.queue, 8);
  EXPECT_EQ(config.naming.environment["word"].value, "a: [b] #${CATTERY_TEST_PORT}");
  EXPECT_EQ(config.naming.environment["data"].value, home / "data");
  EXPECT_EQ(config.naming.environment["kept"].value, "${CATTERY_TEST_PORT} ${user.dir} $5 ${open");
  EXPECT_THAT(
      error("http:\n  workers: ${CATTERY_TEST_UNSET}"),
      HasSubstr(":2: http.workers: the environment variable CATTERY_TEST_UNSET is not set"));
  EXPECT_THAT(error("http:\n  workers: ${CATTERY_TEST_EMPTY}"), HasSubstr("is empty"));
  EXPECT_THAT(error("http: {workers: ${CATTERY_TEST_PORT}}"), HasSubstr("quotes"));
}

TEST_F(ConfigTest, AFileThatWouldGoUnreadIsAnError) {
  auto start = [&] { load(home.path(), {"threads", "timers"}); };
  test::write_file(home / "conf/cattery.yml", "");
  EXPECT_THAT(start, testing::ThrowsMessage<std::runtime_error>(HasSubstr("Rename it")));
  std::filesystem::create_symlink("gone", home / "conf/cattery.yaml");
  EXPECT_THAT(start, testing::ThrowsMessage<std::runtime_error>(HasSubstr("cannot be read")));
}

}  // namespace
}  // namespace cattery::config
