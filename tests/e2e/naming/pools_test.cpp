#include <fmt/core.h>

#include <boost/json/serialize.hpp>

#include "tests/e2e/naming/scene.h"
#include "tests/support/probe.h"

namespace cattery::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr std::string_view kJdbcPool = R"(factory="org.apache.tomcat.jdbc.pool.DataSourceFactory")";
constexpr std::string_view kFarewell =
    "<listener><listener-class>fixtures.naming.Farewell</listener-class></listener>";
constexpr std::string_view kSessions = "select count(*) from information_schema.sessions";

std::string pool_xml(std::string_view url, std::string_view attributes) {
  return fmt::format(R"(<Resource name="jdbc/db" auth="Container" type="javax.sql.DataSource"
                                  url="{}" {}/>)",
                     url, attributes);
}

class Pools : public NamingScene {
 protected:
  static void SetUpTestSuite() {
    start(R"(
naming:
  resources:
    jdbc/watch: {url: "jdbc:h2:mem:watched", maxTotal: 1}
apps:
  bundled: {loader: {shared: []}}
  yaml:
    naming:
      resources:
        jdbc/db: {url: "jdbc:h2:mem:yaml", username: clerk, maxTotal: 2}
)");
    server().deploy("judge", explorer_war());
  }

  // The connections to the watched database, other than the judge's own.
  static int connections() {
    return std::stoi(server()
                         .get("/judge/do/sql?jdbc/watch%7Cselect+count(*)+from+"
                              "information_schema.sessions")
                         .body) -
           1;
  }
};

// The parameter picks a pool, which starts with one connection and has at most two.
class EachPool : public Pools, public testing::WithParamInterface<std::string> {};

INSTANTIATE_TEST_SUITE_P(
    , EachPool,
    testing::Values(R"(maxTotal="2" maxWaitMillis="1" initialSize="1")",
                    std::string(kJdbcPool) +
                        R"( maxActive="2" maxWait="1" initialSize="1" minIdle="1" maxIdle="2")"),
    [](const auto& each) { return each.index == 0 ? "Dbcp" : "JdbcPool"; });

TEST_P(EachPool, ReusesConnectionsUpToItsLimitAndClosesAfterTheListeners) {
  const std::string name = GetParam().starts_with("factory") ? "jdbc" : "dbcp";
  deploy(name,
         explorer_war(std::string(kFarewell) + resource_ref("jdbc/db", "javax.sql.DataSource"),
                      pool_xml("jdbc:h2:mem:watched", GetParam())));
  EXPECT_EQ(connections(), 1);
  EXPECT_EQ(sql("jdbc/db", "select session_id()"), sql("jdbc/db", "select session_id()"));
  EXPECT_EQ(ask("same", "jdbc/db|jdbc/db"), "true");
  EXPECT_EQ(ask("keep", "jdbc/db"), "true");
  EXPECT_EQ(sql("jdbc/db", kSessions), "3");

  const boost::json::value retired = retire();
  EXPECT_EQ(retired.at("state"), "unloaded") << retired;
  EXPECT_EQ(boost::json::serialize(retired.at("repairs")), "[]");
  EXPECT_THAT(server().log(), HasSubstr(name + ": farewell 42"));
  EXPECT_EQ(connections(), 0) << "even the one that the app never gave back";

  deploy(name, explorer_war("", pool_xml("jdbc:h2:mem:limited", GetParam())));
  EXPECT_EQ(ask("keep", "jdbc/db") + ask("keep", "jdbc/db"), "truetrue");
  EXPECT_THAT(ask("keep", "jdbc/db"), HasSubstr("Timeout"));
}

TEST_P(EachPool, FindsADriverInTheWarAndLetsGoOfIt) {
  const std::string attributes = GetParam() + R"( username="clerk" password="clerk-secret"
      timeBetweenEvictionRunsMillis="1000" defaultTransactionIsolation="serializable"
      connectionProperties="MODE=Oracle" )";
  for (const char* driver : {"", R"(driverClassName="org.h2.Driver")"}) {
    deploy("bundled",
           explorer_war("", pool_xml("jdbc:h2:mem:own", attributes + driver)).published_lib("h2-"));
    EXPECT_EQ(sql("jdbc/db",
                  "select concat(current_user, ' ', isolation_level, ' ', '' is null) "
                  "from information_schema.sessions"),
              "CLERK SERIALIZABLE TRUE");
    EXPECT_EQ(retire().at("state"), "unloaded");
  }
}

TEST_P(EachPool, ADatabaseThatIsAwayStopsNoAppAndShowsNoPassword) {
  const std::string database = GetParam().starts_with("factory") ? "late1" : "late2";
  deploy("early",
         explorer_war("", pool_xml("jdbc:h2:mem:" + database + ";IFEXISTS=TRUE", GetParam())));
  EXPECT_THAT(sql("jdbc/db", "select 1"), HasSubstr("not found"));
  EXPECT_THAT(server().log(),
              HasSubstr("early: Resource jdbc/db in context.xml: it gives no conn"));
  server().deploy("creator", explorer_war("", pool_xml("jdbc:h2:mem:" + database, GetParam())));
  EXPECT_EQ(sql("jdbc/db", "select 1"), "1");

  for (const char* url : {"jdbc:h2:relative;PASSWORD=url-secret", "jdbc:none://u:url-secret@db"}) {
    deploy("early", explorer_war("", pool_xml(url, GetParam() + R"( pasword="typo-secret")")));
    EXPECT_THAT(sql("jdbc/db", "select 1"),
                AllOf(HasSubstr("SQLException"), Not(HasSubstr("-secret"))));
  }
  EXPECT_THAT(server().log(),
              AllOf(HasSubstr("pasword is unknown, and ignored. Did you mean password?"),
                    HasSubstr(R"(no JDBC driver takes a url that starts with "jdbc:none:")"),
                    Not(HasSubstr("-secret"))));
}

TEST_P(EachPool, TwoGenerationsHaveAPoolEachWhileTheyOverlap) {
  const auto release = [&](const char* version) {
    return probe_war(version).file(
        "META-INF/context.xml",
        "<Context>" + pool_xml("jdbc:h2:mem:watched", GetParam()) + "</Context>");
  };
  const std::string place = GetParam().starts_with("factory") ? "first" : "second";
  deploy("shop", release("1"));
  Connection slow = server().connect();
  slow.send(fmt::format("GET /shop/probe/pause?{} HTTP/1.1\r\nHost: a\r\n\r\n", place));
  ASSERT_TRUE(eventually([&] { return exists(server().home() / (place + ".reached")); }));
  deploy("shop", release("2"));
  EXPECT_EQ(connections(), 2);

  write_file(server().home() / (place + ".go"), "");
  EXPECT_EQ(slow.receive().status, 200);
  EXPECT_TRUE(eventually([] { return connections() == 1; }));
  EXPECT_EQ(retire().at("state"), "unloaded");
  EXPECT_EQ(connections(), 0);
}

TEST_F(Pools, TheYamlReplacesAResourceOfTheWar) {
  deploy("yaml", explorer_war("", pool_xml("jdbc:h2:mem:war", R"(factory="absent.Factory")")));
  EXPECT_EQ(sql("jdbc/db", "select concat(database(), ' ', current_user)"), "YAML CLERK");
  EXPECT_EQ(ask("get", "jdbc/db|getMaxTotal"), "2");
}

TEST_F(Pools, TomcatsAttributesAreKnownAndWrongOnesNamed) {
  deploy("tuned", explorer_war("", pool_xml("jdbc:h2:mem:tuned", R"(maxActive="5" loginTimeout="3"
      description="Orders" connectionInitSqls="set @a = 6; set @b = 7" closeMethod="close"
      validationQuery="select 1" defaultAutoCommit=" true " disconnectionSqlCodes="08001, 08002")")));
  EXPECT_EQ(sql("jdbc/db", "select @a * @b"), "42");
  EXPECT_EQ(ask("get", "jdbc/db|getDisconnectionSqlCodes"), "[08001, 08002]");
  EXPECT_THAT(server().log(),
              AllOf(HasSubstr("maxActive is unknown, and ignored. Did you mean maxTotal?"),
                    HasSubstr("loginTimeout is not supported"), Not(HasSubstr("description")),
                    Not(HasSubstr("closeMethod"))));
  EXPECT_THAT(refusal(explorer_war("", pool_xml("jdbc:h2:mem:", R"(maxTotal="many")"))),
              HasSubstr("Resource jdbc/db in context.xml: maxTotal must be a whole number"));
  EXPECT_THAT(
      refusal(explorer_war("", pool_xml("jdbc:h2:mem:", R"(defaultTransactionIsolation="x")"))),
      HasSubstr("the isolation level must be one of"));
}

TEST_F(Pools, AnAnnotationOrWebXmlDefinesOne) {
  deploy("defined", explorer_war(resource_ref("jdbc/driven", "javax.sql.DataSource") + R"(
    <servlet>
      <servlet-name>l</servlet-name><servlet-class>fixtures.naming.defined.Ledger</servlet-class>
    </servlet>
    <servlet-mapping><servlet-name>l</servlet-name><url-pattern>/ledger</url-pattern></servlet-mapping>
    <data-source>
      <name>jdbc/xml</name><class-name>org.h2.jdbcx.JdbcDataSource</class-name>
      <url>jdbc:h2:mem:watched</url>
      <property><name>description</name><value>Orders</value></property>
      <isolation-level>TRANSACTION_REPEATABLE_READ</isolation-level>
      <initial-pool-size>2</initial-pool-size><max-idle-time>600</max-idle-time>
      <max-statements>10</max-statements>
    </data-source>)",
                                 R"(<Resource name="jdbc/over" dataSourceJNDI="jdbc/driven"
                                      factory="org.apache.tomcat.jdbc.pool.DataSourceFactory"
                                      initialSize="1"/>)")
                        .classes("fixtures.naming.defined"));
  EXPECT_EQ(connections(), 2);
  EXPECT_EQ(ask("get", "jdbc/xml|getDefaultTransactionIsolation"), "4");
  EXPECT_EQ(ask("get", "java:app/jdbc/ledger|getMaxTotal"), "3");
  EXPECT_EQ(sql("jdbc/over",
                "select setting_value from information_schema.settings "
                "where setting_name = 'MODE'"),
            "MySQL");
  EXPECT_EQ(server().get("/defined/ledger").body, "CLERK 8");
  EXPECT_THAT(server().log(), Not(HasSubstr("Nothing provides jdbc/driven")));
  EXPECT_EQ(retire().at("state"), "unloaded");
  EXPECT_EQ(connections(), 0);
}

TEST_F(Pools, AReferenceThatNothingProvidesFailsOnlyWhenItIsUsed) {
  deploy("wanting",
         explorer_war(resource_ref("jdbc/db", "javax.sql.DataSource") +
                      resource_ref("url/home", "java.net.URL") +
                      resource_ref("jdbc/other", "javax.sql.DataSource",
                                   "<lookup-name>java:comp/env/jdbc/watch</lookup-name>")));
  const std::string advice =
      "Nothing provides jdbc/db, a resource-ref in web.xml. Define it under "
      "apps.wanting.naming.resources in conf/cattery.yaml, or as a Resource in context.xml.";
  EXPECT_THAT(server().log(), HasSubstr(advice));
  EXPECT_EQ(sql("jdbc/db", "select 1"), "SQLException: " + advice);
  EXPECT_THAT(env("url/home"), testing::StartsWith("NamingException: Nothing provides url/home"));
  EXPECT_EQ(ask("same", "jdbc/other|jdbc/watch"), "true");
}

}  // namespace
}  // namespace cattery::test
