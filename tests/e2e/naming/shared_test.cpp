#include <boost/json/serialize.hpp>

#include "tests/e2e/naming/scene.h"

namespace cattery::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class SharedResources : public NamingScene {
 protected:
  // The pools start empty, so that an app's thread is what starts their evictors.
  static void SetUpTestSuite() {
    start(R"(
naming:
  resources:
    jdbc/dbcp:
      url: "jdbc:h2:mem:dbcp"
      timeBetweenEvictionRunsMillis: 60000
      removeAbandonedOnBorrow: true
      logAbandoned: true
      abandonedUsageTracking: true
      poolPreparedStatements: true
    jdbc/pool:
      factory: org.apache.tomcat.jdbc.pool.DataSourceFactory
      driverClassName: org.h2.Driver
      url: "jdbc:h2:mem:pool"
      initialSize: 0
      logAbandoned: true
      jdbcInterceptors: ConnectionState;StatementFinalizer
    gadget: {factory: fixtures.naming.library.GadgetFactory, type: Thing, label: shared}
    mail/post: {type: jakarta.mail.Session, mail.smtp.user: clerk, password: post-secret}
)");
  }

  static War with_resource(const std::string& attributes) {
    return explorer_war("", R"(<Resource name="bean/it" )" + attributes + "/>");
  }
};

TEST_F(SharedResources, APoolOutlivesTheAppThatUsedItFirstAndKeepsNothingOfIt) {
  for (const char* source : {"jdbc/dbcp", "jdbc/pool"}) {
    deploy("first", explorer_war().published_lib("h2-"));
    const std::string session = sql(source, "select session_id()");
    EXPECT_EQ(sql(source, "create table kept as select 42"), "done");
    EXPECT_EQ(ask("closeable", source), "false");
    const boost::json::value retired = retire();
    EXPECT_EQ(retired.at("state"), "unloaded") << retired;
    EXPECT_THAT(boost::json::serialize(retired.at("repairs")), Not(HasSubstr("thread")));

    deploy("second", explorer_war("", std::string(R"(<ResourceLink name="db" global=")") + source +
                                          R"(" type="javax.sql.DataSource"/>)"));
    EXPECT_EQ(sql("db", "select session_id()"), session);
    EXPECT_EQ(sql("db", "select * from kept"), "42");
  }
}

TEST_F(SharedResources, AFactoryRunsInTheNameOfTheOwner) {
  deploy("owner", with_resource(R"(factory="fixtures.naming.library.GadgetFactory" label="own"
                                   type="Thing" closeMethod="release")"));
  EXPECT_EQ(env("bean/it"),
            "Gadget own java:comp/env/bean/it, a Thing for owner generation 1 of size 0");
  EXPECT_EQ(env("gadget"), "Gadget shared java:comp/env/gadget, a Thing for shared of size 0");
  EXPECT_EQ(ask("list", "java:comp/env/bean"), "[it: Thing]");
  EXPECT_EQ(retire().at("state"), "unloaded");
  EXPECT_THAT(server().log(), AllOf(HasSubstr("released own"), Not(HasSubstr("closed own")),
                                    Not(HasSubstr("closed shared"))));
}

TEST_F(SharedResources, ABeanIsOneOrMany) {
  const std::string bean = R"(factory="org.apache.naming.factory.BeanFactory" auth="Container"
                              type="fixtures.naming.library.Gadget" size="3" )";
  deploy("beans", with_resource(bean + R"(label="many" singleton="false" lable="x")"));
  EXPECT_EQ(env("bean/it"), "Gadget many of size 3");
  EXPECT_EQ(ask("same", "bean/it|bean/it"), "false");
  deploy("beans", with_resource(bean + R"(label="one")"));
  EXPECT_EQ(ask("same", "bean/it|bean/it"), "true");
  retire();
  EXPECT_THAT(server().log(),
              AllOf(HasSubstr("closed one"), Not(HasSubstr("closed many")),
                    HasSubstr("lable is unknown, and ignored. Did you mean label?")));
}

TEST_F(SharedResources, AFactorysFailureShowsNoPassword) {
  deploy("failing", with_resource(R"(factory="fixtures.naming.library.GadgetFactory" type="Thing"
                                     password="gadget-secret")"));
  EXPECT_EQ(env("bean/it"),
            "NamingException: Resource bean/it in context.xml could not be made: "
            "java.lang.IllegalStateException: Wrong: ***");
}

TEST_F(SharedResources, ALibrarysOwnPoolIsMadeByItsFactoryAndClosed) {
  deploy("hikari", with_resource(R"(factory="com.zaxxer.hikari.HikariJNDIFactory" minimumIdle="1"
                                    type="javax.sql.DataSource" jdbcUrl="jdbc:h2:mem:hikari")")
                       .published_lib("HikariCP-")
                       .published_lib("slf4j-api-")
                       .published_lib("slf4j-simple-"));
  EXPECT_EQ(sql("bean/it", "select database()"), "HIKARI");
  EXPECT_EQ(retire().at("state"), "unloaded");
  EXPECT_THAT(server().log(), HasSubstr("Shutdown completed"));
}

TEST_F(SharedResources, AMailSessionHasItsSettingsAndItsLogin) {
  deploy("mail", explorer_war(resource_ref("mail/plain", "jakarta.mail.Session"),
                              R"(<Resource name="mail/own" type="jakarta.mail.Session"
                                           auth="Container" mail.smtp.host="relay.invalid"/>)"));
  EXPECT_EQ(ask("make", "fixtures.naming.Postman"), "clerk:post-secret");
  EXPECT_THAT(ask("get", "mail/post|getProperties"), Not(HasSubstr("post-secret")));
  EXPECT_THAT(ask("get", "mail/own|getProperties"), HasSubstr("mail.smtp.host=relay.invalid"));
  EXPECT_THAT(ask("get", "mail/plain|getProperties"), HasSubstr("mail.smtp.host=localhost"));
  EXPECT_EQ(retire().at("state"), "unloaded");
}

TEST_F(SharedResources, WhatNothingCanMakeRefusesTheReleaseByName) {
  for (
      const auto& [attributes, problem] : std::map<std::string, std::string>{
          {R"(type="jakarta.jms.Queue")", "nothing makes a jakarta.jms.Queue"},
          {R"(factory="absent.Factory")", "the factory absent.Factory was not found"},
          {R"(factory="java.lang.String")", "java.lang.String does not implement"},
          {R"(factory="org.apache.catalina.users.MemoryUserDatabaseFactory")",
           "Cattery lacks Tomcat's factory org.apache.catalina.users.MemoryUserDatabaseFactory"},
          {R"(factory="org.apache.tomcat.jdbc.pool.DataSourceFactory" type="javax.sql.XADataSource")",
           "Cattery's pools are of the type javax.sql.DataSource"}}) {
    EXPECT_THAT(refusal(with_resource(attributes)),
                HasSubstr("Resource bean/it in context.xml: " + problem));
  }
}

TEST(SharedResourcesOfAServer, CloseWithItAndAMistakeInThemKeepsItFromStarting) {
  Server server;
  Jar().classes("fixtures.naming.library").write(server.home() / "lib/library.jar");
  server.configure(R"(
naming:
  resources:
    gadget: {factory: fixtures.naming.library.GadgetFactory, type: Thing, label: last}
)");
  server.start().deploy("app", explorer_war());
  EXPECT_THAT(server.get("/app/do/lookup?java:comp/env/gadget").body, StartsWith("Gadget last"));
  EXPECT_EQ(server.stop(), 0);
  EXPECT_THAT(server.log(), HasSubstr("closed last"));

  server.configure("naming: {resources: {mail/post: {type: jakarta.mail.Session}}}");
  const CommandResult result = run_cattery({"run", "--home", server.home()});
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_THAT(result.err, HasSubstr("Resource mail/post in cattery.yaml: the class of Jakarta Mail "
                                    "jakarta.mail.Session was not found"));
}

}  // namespace
}  // namespace cattery::test
