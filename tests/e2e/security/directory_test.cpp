#include "tests/e2e/security/office.h"
#include "tests/support/daemon.h"

namespace cattery::test {
namespace {

// Debian's slapd on loopback. Only those who have logged in can read it, and it takes an empty
// password as an anonymous bind, as Active Directory does.
class Slapd : public Daemon {
 public:
  Slapd() {
    write_file(folder() / "slapd.conf", fmt::format(R"(include /etc/ldap/schema/core.schema
modulepath /usr/lib/ldap
moduleload back_mdb
allow bind_anon_dn
database mdb
dbnosync
suffix o=shop
directory "{}"
access to * by users read by anonymous auth
)",
                                                    folder().string()));
    write_file(folder() / "entries.ldif",
               "dn: o=shop\nobjectClass: organization\no: shop\n\n" + person("reader", "reader") +
                   person("clerk", "clerk") + person("guest", "guest") +
                   person("sales\\, (east)*", "sales, (east)*") +
                   "dn: cn=staff,o=shop\nobjectClass: groupOfNames\ncn: staff\n"
                   "member: cn=clerk,o=shop\nmember: cn=sales\\, (east)*,o=shop\n");
    const CommandResult added = run_program(
        {"/usr/sbin/slapadd", "-f", folder() / "slapd.conf", "-l", folder() / "entries.ldif"});
    if (added.exit_code != 0) throw std::runtime_error("slapadd failed: " + added.err);
    start({"/usr/sbin/slapd", "-d", "none", "-f", folder() / "slapd.conf", "-h", url()});
  }

  std::string url() const { return fmt::format("ldap://127.0.0.1:{}", port()); }

 private:
  static std::string person(const std::string& in_dn, const std::string& name) {
    return fmt::format(
        "dn: cn={},o=shop\nobjectClass: person\ncn: {}\nsn: shared\ndescription: badge\n"
        "userPassword: secret\n\n",
        in_dn, name);
  }
};

class Directory : public OfficeTest {
 protected:
  static void SetUpTestSuite() {
    slapd = std::make_unique<Slapd>();
    const std::string common =
        fmt::format("url: '{}', role_base: o=shop, role_search: '(member={{0}})', ", slapd->url());
    const std::string pattern = common + "user_pattern: 'cn={0},o=shop'";
    const std::string search = common +
                               "user_base: o=shop, user_search: '(|(cn={0})(sn={0}))', "
                               "user_role_name: description, bind_dn: 'cn=reader,o=shop'";
    open(fmt::format(R"(apps:
  pattern: {{security: {{ldap: {{{0}}}}}}}
  hasty: {{security: {{ldap: {{{0}, timeout: 200ms}}}}}}
  typo: {{security: {{ldap: {{url: '{2}', user_pattern: 'nc={{0}},o=shop'}}}}}}
  roleless:
    security:
      ldap: {{url: '{2}', user_pattern: 'cn={{0}},o=shop', role_base: shop, role_search: 'cn={{1}}'}}
  search: {{security: {{ldap: {{{1}, bind_password: secret}}}}}}
  expired: {{security: {{ldap: {{{1}, bind_password: last-years}}}}}})",
                     pattern, search, slapd->url()))
        .start();
    for (const char* app : {"pattern", "hasty", "search", "expired", "typo", "roleless"}) {
      server->deploy(app, office_war(login_xml("BASIC")));
    }
  }
  static void TearDownTestSuite() {
    server.reset();
    slapd.reset();
  }

  static inline std::unique_ptr<Slapd> slapd;
};

TEST_F(Directory, BindsByPatternOrSearchAndFindsRoles) {
  for (const char* target : {"/pattern/staff/who", "/search/staff/who"}) {
    EXPECT_EQ(answer(target, basic("clerk", "wrong")), "401");
    EXPECT_EQ(answer(target, basic("clerk", "")), "401");
    EXPECT_EQ(answer(target, basic("nobody", "secret")), "401");
    EXPECT_EQ(answer(target, basic("clerk", "secret")), "clerk|BASIC");
    EXPECT_EQ(answer(target, basic("guest", "secret")), "403");
  }
  EXPECT_EQ(answer("/search/staff/has?role=badge", basic("clerk", "secret")), "true");
  EXPECT_EQ(answer("/pattern/staff/has?role=badge", basic("clerk", "secret")), "false");
}

TEST_F(Directory, ANameIsOnlyEverAValue) {
  for (const char* target : {"/pattern/staff/who", "/search/staff/who"}) {
    EXPECT_EQ(answer(target, basic("sales, (east)*", "secret")), "sales, (east)*|BASIC");
    for (const char* name :
         {"cle*", "x)(cn=clerk", "\\63lerk", "clerk,o=shop", "{0}", "\"", "#a/b"}) {
      EXPECT_EQ(answer(target, basic(name, "secret")), "401") << target << " " << name;
    }
  }
}

TEST_F(Directory, AnAmbiguousNameIsRefusedAndReported) {
  EXPECT_EQ(answer("/search/staff/who", basic("shared", "secret")), "401");
  EXPECT_TRUE(server->logs("user_search finds more than one entry"));
}

TEST_F(Directory, TheServersOwnWrongPasswordIsAnOutage) {
  EXPECT_EQ(answer("/expired/staff/who", basic("clerk", "secret")), "503");
  EXPECT_TRUE(server->logs("check bind_dn and bind_password"));
  EXPECT_THAT(server->log(), Not(HasSubstr("last-years")));
  EXPECT_TRUE(unloads(*server, "expired"));
}

TEST_F(Directory, ASettingThatIsNoDnIsReported) {
  EXPECT_EQ(answer("/typo/staff/who", basic("clerk", "secret")), "401");
  EXPECT_TRUE(server->logs("typo: the directory takes what security.ldap.user_pattern made"));
  EXPECT_EQ(answer("/roleless/staff/who", basic("clerk", "secret")), "503");
  EXPECT_TRUE(server->logs("Invalid name: shop"));
}

TEST_F(Directory, OneThatHangsTimesOut) {
  slapd->freeze();
  EXPECT_EQ(answer("/hasty/staff/who", basic("clerk", "secret")), "503");
  slapd->thaw();
  EXPECT_TRUE(server->logs("hasty: logins fail, because the directory " + slapd->url()));
  EXPECT_TRUE(eventually(
      [] { return answer("/hasty/staff/who", basic("clerk", "secret")) == "clerk|BASIC"; }));
  EXPECT_TRUE(unloads(*server, "hasty"));
}

}  // namespace
}  // namespace cattery::test
