#include "tests/e2e/security/office.h"

namespace cattery::test {
namespace {

class Database : public OfficeTest {
 protected:
  static void SetUpTestSuite() {
    open(users_yaml() + R"(  data_source:
    name: jdbc/users
    password_query: select secret from users where name = ?
    roles_query: select role from roles where name = ?
    algorithm: MD5
naming:
  resources:
    jdbc/users: {url: "jdbc:h2:mem:users;DB_CLOSE_DELAY=-1", username: sa, password: sa}
apps:
  lost: {security: {data_source: {name: jdbc/lost, password_query: select 1}}})");
    write_file(server->home() / "lib/h2.jar", read_file(published_jar("h2-")));
    server->start().deploy("app", office_war(login_xml("BASIC")));
    sql("create table users (name varchar(40), secret char(200));"
        "create table roles (name varchar(40), role char(20))");
  }

  static void sql(const std::string& statements) {
    ASSERT_EQ(server->request("POST", "/app/open/sql", {}, statements).body, "done");
  }

  static void add(const std::string& name, const std::string& stored) {
    sql(
        fmt::format("insert into users values ('{0}', '{1}');"
                    "insert into roles values ('{0}', 'staff'), ('{0}', null)",
                    name, stored));
  }
};

TEST_F(Database, ChecksOurHashesAndTomcats) {
  add("packer", cheap_hash("packer-pässword"));
  add("driver", checksum("md5sum", "driver-pässword"));
  for (const std::string name : {"packer", "driver", "clerk"}) {
    EXPECT_EQ(answer("/app/staff/who", basic(name, "wrong")), "401");
    EXPECT_EQ(answer("/app/staff/who", basic(name)), name + "|BASIC");
  }
  EXPECT_EQ(answer("/app/staff/has?role=manager", basic("packer")), "false");
  EXPECT_EQ(answer("/app/staff/who", basic("' or name = 'driver", "driver-pässword")), "401");
}

TEST_F(Database, BasicDoesNotCheckAgainAtEachRequest) {
  add("porter", cheap_hash("porter-pässword"));
  EXPECT_EQ(answer("/app/staff/who", basic("porter")), "porter|BASIC");
  sql("delete from users where name = 'porter'");
  EXPECT_EQ(answer("/app/staff/who", basic("porter")), "porter|BASIC");
  EXPECT_EQ(answer("/app/open/login?name=porter&password=porter-p%C3%A4ssword"),
            "ServletException|null|null");
}

TEST_F(Database, ReportsRowsThatItCannotUse) {
  add("careless", "careless-pässword");
  EXPECT_EQ(answer("/app/staff/who", basic("careless")), "401");
  EXPECT_TRUE(server->logs("the password of \"careless\" is not a hash by MD5"));
  EXPECT_THAT(server->log(), Not(HasSubstr("pässword")));
  add("twin", cheap_hash("twin-pässword"));
  add("twin", cheap_hash("other"));
  EXPECT_EQ(answer("/app/staff/who", basic("twin")), "401");
  EXPECT_TRUE(server->logs("more than one row"));
}

TEST_F(Database, AnOutageIsNoWrongPassword) {
  add("night", cheap_hash("night-pässword"));
  sql("alter table users rename to away");
  for (int i = 0; i < 6; ++i) EXPECT_EQ(answer("/app/staff/who", basic("night")), "503");
  EXPECT_TRUE(server->logs("logins fail, because the data source jdbc/users"));
  EXPECT_EQ(answer("/app/staff/who", basic("boss")), "403");
  // The users of the other stores still have their lockout.
  for (int i = 0; i < 5; ++i) answer("/app/staff/who", basic("guest", "guess"));
  EXPECT_EQ(answer("/app/staff/who", basic("guest")), "401");
  sql("alter table away rename to users");
  EXPECT_EQ(answer("/app/staff/who", basic("night")), "night|BASIC");
}

TEST_F(Database, AMissingDataSourceIsNamedAtDeploy) {
  server->deploy("lost", office_war(login_xml("BASIC")));
  EXPECT_THAT(server->log(),
              HasSubstr("lost: logins will fail, because the data source jdbc/lost"));
  EXPECT_EQ(answer("/lost/staff/who", basic("packer")), "503");
}

TEST_F(Database, HoldsDigestsAsForTomcat) {
  add("courier", checksum("md5sum", "courier:Office:secret"));
  server->deploy("digest", office_war(login_xml("DIGEST")));
  EXPECT_EQ(run_program({"curl", "-q", "-sf", "--noproxy", "*", "--digest", "-u", "courier:secret",
                         fmt::format("http://127.0.0.1:{}/digest/staff/who", server->port())})
                .out,
            "courier|DIGEST");
  EXPECT_TRUE(unloads(*server, "digest"));
}

}  // namespace
}  // namespace cattery::test
