#include "tests/e2e/naming/scene.h"

namespace cattery::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class Names : public NamingScene {
 protected:
  static void SetUpTestSuite() {
    start(R"(
naming:
  environment:
    rank/yaml: shared
    rank/context: shared
    rank/shared: shared
    port: 25
apps:
  ranks:
    naming:
      environment:
        rank/yaml: yaml
        seats: 12
        ratio: {value: 0.5, type: java.lang.Double}
      links: {smtp: port}
  mistyped: {naming: {environment: {seats: several-secret}}}
  unlinked: {naming: {links: {smtp: prot}}}
)");
  }

  static War greeter() {
    return explorer_war(env_entry("mail/greeting", "java.lang.String", "hello") +
                        env_entry("mail/retries", "java.lang.Integer", "3"));
  }
};

TEST_F(Names, EntriesHaveEveryTypeOfTheSpecification) {
  deploy("types", explorer_war(env_entry("text", "java.lang.String", "grüß dich") +
                               env_entry("char", "java.lang.Character", "x") +
                               env_entry("byte", "java.lang.Byte", "-8") +
                               env_entry("short", "java.lang.Short", "0x10") +
                               env_entry("int", "java.lang.Integer", "010") +
                               env_entry("long", "java.lang.Long", "5000000000") +
                               env_entry("flag", "java.lang.Boolean", "TRUE") +
                               env_entry("float", "java.lang.Float", "1.5") +
                               env_entry("double", "java.lang.Double", "1e3") +
                               env_entry("class", "java.lang.Class", "fixtures.naming.Explorer") +
                               env_entry("enum", "fixtures.naming.Explorer$Tide", "LOW") +
                               env_entry("big", "java.math.BigDecimal", "1.10") +
                               env_entry("empty", "java.lang.String", "", "<env-entry-value/>")));
  EXPECT_EQ(env("text"), "String grüß dich");
  EXPECT_EQ(env("char"), "Character x");
  EXPECT_EQ(env("byte"), "Byte -8");
  EXPECT_EQ(env("short"), "Short 16");
  EXPECT_EQ(env("int"), "Integer 10");
  EXPECT_EQ(env("long"), "Long 5000000000");
  EXPECT_EQ(env("flag"), "Boolean true");
  EXPECT_EQ(env("float"), "Float 1.5");
  EXPECT_EQ(env("double"), "Double 1000.0");
  EXPECT_EQ(env("class"), "Class class fixtures.naming.Explorer");
  EXPECT_EQ(env("enum"), "Tide LOW");
  EXPECT_EQ(env("big"), "BigDecimal 1.10");
  EXPECT_EQ(env("empty"), "String ");
  EXPECT_EQ(retire().at("state"), "unloaded");
}

TEST_F(Names, ABadValueInADescriptorIsWarnedOfAndNeverQuoted) {
  deploy("bad", explorer_war(env_entry("pin", "java.lang.Integer", "pin-secret") +
                             env_entry("flag", "java.lang.Boolean", "yes") +
                             env_entry("unset", "java.lang.Integer", "")));
  EXPECT_THAT(env("pin"), StartsWith("NameNotFoundException"));
  EXPECT_THAT(env("unset"), StartsWith("NameNotFoundException"));
  EXPECT_EQ(env("flag"), "Boolean false");
  EXPECT_THAT(server().log(),
              AllOf(HasSubstr("Environment entry pin in web.xml must be a whole number"),
                    HasSubstr("flag in web.xml must be true or false. It is taken as false."),
                    Not(HasSubstr("pin-secret"))));
}

TEST_F(Names, AMistakeInTheYamlRefusesTheRelease) {
  EXPECT_THAT(refusal(explorer_war(env_entry("seats", "java.lang.Integer", "4")), "mistyped"),
              AllOf(HasSubstr("seats in cattery.yaml must be a whole number"),
                    Not(HasSubstr("several-secret"))));
  EXPECT_THAT(refusal(explorer_war(), "unlinked"),
              HasSubstr("The link smtp in cattery.yaml leads to prot, which is not shared"));
}

TEST_F(Names, TheSourcesHaveTheirRanks) {
  std::string web_xml =
      env_entry("seats", "java.lang.Integer", "4") + env_entry("smtp", "java.lang.Short", "");
  for (const char* name : {"yaml", "context", "shared", "web"}) {
    web_xml += env_entry(std::string("rank/") + name, "java.lang.String", "web");
  }
  deploy("ranks", explorer_war(web_xml, R"(
    <Environment name="rank/yaml" type="java.lang.String" value="context" override="false"/>
    <Environment name="rank/context" type="java.lang.String" value="context" override="false"/>
    <Environment name="rank/web" type="java.lang.String" value="context"/>
    <ResourceLink name="relay" global="port" type="java.lang.String"/>
    <ResourceLink name="users" global="UserDatabase"/>)"));
  for (const std::string name : {"yaml", "context", "shared", "web"}) {
    EXPECT_EQ(env("rank/" + name), "String " + name);
  }
  EXPECT_EQ(env("seats"), "Integer 12");
  EXPECT_EQ(env("ratio"), "Double 0.5");
  EXPECT_EQ(env("smtp"), "Short 25");
  EXPECT_EQ(env("port"), "String 25");
  EXPECT_EQ(env("relay"), "String 25");
  EXPECT_THAT(server().log(), HasSubstr("The link users in context.xml leads to UserDatabase"));
}

TEST_F(Names, ALookupNameStandsForAnother) {
  const auto alias = [](const char* name, const std::string& target) {
    return env_entry(name, "java.lang.String", "", "<lookup-name>" + target + "</lookup-name>");
  };
  deploy("aliases", explorer_war(env_entry("java:app/motto", "java.lang.String", "onward") +
                                 alias("near", "java:app/motto") + alias("far", "near") +
                                 alias("hen", "java:comp/env/egg") + alias("egg", "hen") +
                                 alias("lost", "java:global/nowhere")));
  EXPECT_EQ(env("far"), "String onward");
  EXPECT_THAT(env("hen"), StartsWith("LinkLoopException"));
  EXPECT_THAT(env("lost"), StartsWith("NameNotFoundException: Name [java:global/nowhere]"));
}

TEST_F(Names, EverySpellingOfANameLeadsToIt) {
  deploy("spellings", greeter());
  for (const char* name : {"java:comp/env/mail/greeting", "java:/comp/env//mail/greeting",
                           "java:module/env/mail/greeting"}) {
    EXPECT_EQ(ask("lookup", name), "String hello") << name;
    EXPECT_EQ(ask("parsed", name), "String hello") << name;
  }
  EXPECT_EQ(ask("within", "java:comp/env|mail/greeting"), "String hello");
  EXPECT_EQ(ask("within", "java:|comp/env/mail/"), "Context java:comp/env/mail");
  EXPECT_EQ(ask("list", "java:comp/env/mail"),
            "[greeting: java.lang.String, retries: java.lang.Integer]");
  EXPECT_EQ(ask("bindings", "java:comp/env/mail"),
            "[greeting: java.lang.String:hello, retries: java.lang.Integer:3]");
}

TEST_F(Names, AMissSaysWhatThereIs) {
  deploy("misses", greeter());
  EXPECT_EQ(env("mail/greting"),
            "NameNotFoundException: Name [java:comp/env/mail/greting] is not bound. "
            "java:comp/env/mail holds only greeting, retries.");
  EXPECT_EQ(ask("lookup", "mail/greeting"),
            "NameNotFoundException: Name [mail/greeting] is not bound. An app's entries are under "
            "java:comp/env/.");
  EXPECT_THAT(env("mail/greeting/more"), StartsWith("NotContextException"));
  EXPECT_THAT(refusal(explorer_war(env_entry("a", "java.lang.String", "1") +
                                   env_entry("a/b", "java.lang.String", "2"))),
              HasSubstr("java:comp/env/a has a value, so it cannot also hold java:comp/env/a/b"));
}

TEST_F(Names, WhatFrameworksProbeAtStartIsAnswered) {
  deploy("bare", explorer_war());
  EXPECT_EQ(ask("environment", "java.naming.factory.url.pkgs"), "org.apache.naming");
  EXPECT_EQ(ask("lookup", "java:comp/env"), "Context java:comp/env");
  for (const char* name : {"java:comp/env/spring.profiles.active", "spring.profiles.active",
                           "java:comp/env/logback/context-name", "java:comp/BeanManager",
                           "java:comp/env/servers[0].name", "java:app/AppName"}) {
    EXPECT_THAT(ask("lookup", name), StartsWith("NameNotFoundException")) << name;
  }
}

TEST_F(Names, OnlyPlainNamesCanBeChangedAndOnlyForOneApp) {
  deploy("neighbour", greeter());
  deploy("writer", greeter());
  for (const char* step : {"bind", "rebind", "rename", "unbind", "mkdir", "rmdir"}) {
    EXPECT_THAT(ask(step, "java:comp/env/mail|other"), StartsWith("OperationNotSupportedException"))
        << step;
  }
  EXPECT_THAT(ask("bind", "orm/factory|one"), StartsWith("NameNotFoundException"));
  EXPECT_EQ(ask("mkdir", "orm"), "done");
  EXPECT_EQ(ask("bind", "orm/factory|one"), "done");
  EXPECT_THAT(ask("bind", "orm/factory|two"), StartsWith("NameAlreadyBoundException"));
  EXPECT_EQ(ask("rebind", "orm/factory|two"), "done");
  EXPECT_THAT(ask("rmdir", "orm"), StartsWith("ContextNotEmptyException"));
  EXPECT_EQ(ask("rename", "orm/factory|moved"), "done");
  EXPECT_EQ(ask("rmdir", "orm"), "done");
  EXPECT_EQ(ask("bindings", ""), "[moved: java.lang.String:two]");
  EXPECT_EQ(ask("link", "short|java:comp/env/mail/retries"), "done");
  EXPECT_EQ(ask("lookup", "short"), "Integer 3");
  EXPECT_EQ(ask("refer", "made|fixtures.naming.library.GadgetFactory"), "done");
  EXPECT_THAT(ask("lookup", "made"), StartsWith("Gadget bound /made, a Thing for writer"));
  EXPECT_EQ(retire().at("state"), "unloaded");
  app = "neighbour";
  EXPECT_EQ(ask("list", ""), "[]");
}

TEST_F(Names, TheContextLoaderDecidesWhoseNamesAThreadSees) {
  deploy("threads", greeter());
  EXPECT_EQ(ask("thread", "java:comp/env/mail/greeting"), "String hello");
  EXPECT_EQ(ask("child", "java:comp/env/mail/greeting"), "String hello");
  EXPECT_THAT(ask("stranger", "java:comp/env/mail/greeting"),
              AllOf(StartsWith("NameNotFoundException"), HasSubstr("belongs to no app")));
  EXPECT_EQ(retire().at("state"), "unloaded");
}

TEST_F(Names, OtherProvidersKeepWorking) {
  const std::string echo = "java.naming.factory.initial = fixtures.naming.EchoFactory \n";
  deploy("providers", greeter().lib("stray.jar", Jar().file("jndi.properties", echo)));
  EXPECT_THAT(ask("lookup", "queue"), StartsWith("NameNotFoundException"));
  EXPECT_EQ(ask("factory", "fixtures.naming.EchoFactory|queue"), "echo null queue");
  EXPECT_EQ(ask("factory", "org.apache.naming.java.javaURLContextFactory|java:comp/env/port"),
            "25");
  EXPECT_EQ(ask("make", "fixtures.naming.Registrar"), "itself");

  const std::string file = "WEB-INF/classes/jndi.properties";
  deploy("providers", greeter().file(file, echo + "java.naming.provider.url=vm:broker"));
  EXPECT_EQ(ask("lookup", "queue"), "String echo vm:broker queue");
  EXPECT_EQ(env("mail/greeting"), "String hello");

  deploy("providers", greeter().file(file, "java.naming.factory.initial=absent.Factory"));
  EXPECT_EQ(env("mail/greeting"), "String hello");
  EXPECT_TRUE(server().logs("The factory in jndi.properties is ignored"));
}

}  // namespace
}  // namespace cattery::test
