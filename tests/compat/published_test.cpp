#include <fmt/core.h>

#include "tests/compat/real_app.h"

// WARs as their makers publish them.
namespace cattery::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

// Writes an attribute of the JVM through the Jolokia agent at `url`, and reads it back.
void manage_the_jvm(Browser& browser, const std::string& url) {
  const Response written = browser.post(url, "application/json", R"({"type": "write",
    "mbean": "java.lang:type=Threading", "attribute": "ThreadContentionMonitoringEnabled",
    "value": true})");
  ASSERT_EQ(written.status, 200) << written;
  EXPECT_EQ(written.json().at("value"), false);
  const Response read =
      browser.open(url + "read/java.lang:type=Threading/ThreadContentionMonitoringEnabled");
  EXPECT_EQ(read.json().at("value"), true);
}

// Its web.xml switches multicast discovery off.
TEST(Jolokia, ManagesTheJvmForAUserOfTheServer) {
  RealApp app("jolokia-agent-war", "jolokia");
  app.start({"jolokia.discoveryEnabled=false"}, "jolokia");
  app.deploy();

  Browser browser(app.server);
  EXPECT_EQ(browser.open("/jolokia/version").status, 401);
  browser.log_in_with_basic(kUser, kPassword);
  manage_the_jvm(browser, "/jolokia/");

  app.expect_to_unload("org.jolokia.server.core.http.AgentServlet");
}

TEST(Hawtio, ManagesTheJvmForAUserOfJaas) {
  RealApp app("hawtio-default", "hawtio");
  Jar().classes("fixtures.compat.Login").write(app.in_home("lib/login.jar"));
  write_file(
      app.in_home("conf/jaas.conf"),
      fmt::format(R"(hawtio {{ fixtures.compat.Login required {}="{}"; }};)", kUser, kPassword));
  app.start({"java.security.auth.login.config=" + app.in_home("conf/jaas.conf"), "hawtio.roles=*",
             "hawtio.disableProxy=true", "hawtio.localAddressProbing=false",
             "jolokia.discoveryEnabled=false"});
  app.deploy();

  Browser browser(app.server);
  browser.open("/hawtio/");
  EXPECT_EQ(browser.target(), "/hawtio/login");
  EXPECT_EQ(browser.find("//base/@href"), "/hawtio/");
  EXPECT_EQ(browser.open(browser.find("//script/@src")).status, 200);
  EXPECT_EQ(browser.open("/hawtio/jolokia/version").status, 403);
  const auto log_in = [&](const std::string& password) {
    const std::string body =
        fmt::format(R"({{"username": "{}", "password": "{}"}})", kUser, password);
    return browser.post("/hawtio/auth/login", "application/json", body).status;
  };
  EXPECT_EQ(log_in("wrong"), 403);
  ASSERT_EQ(log_in(kPassword), 200);
  EXPECT_THAT(browser.open("/hawtio/user").body, HasSubstr(kUser));
  manage_the_jvm(browser, "/hawtio/jolokia/");

  app.expect_to_unload("io.hawt.HawtioDefaultContextListener");
}

// It has no login.
TEST(Struts, ShowsItsCases) {
  RealApp app("struts2-showcase", "showcase");
  app.start();
  app.deploy();

  Browser browser(app.server);
  browser.open("/showcase/skill/edit.action");
  browser.submit({{"currentSkill.name", "Baking"}, {"currentSkill.description", "Bread and buns"}});
  EXPECT_THAT(browser.text(),
              AllOf(HasSubstr("Baking Bread and buns"), HasSubstr("Struts2 Showcase")));

  browser.open("/showcase/fileupload/upload.action");
  browser.upload("upload", "list.txt", "milk and oats", {{"caption", "Shopping"}});
  EXPECT_THAT(browser.text(), AllOf(HasSubstr("FileName: list.txt"), HasSubstr("Size: 13")));

  browser.open("/showcase/token/tokenPrepare!input.action");
  Browser again = browser;
  browser.submit({{"amount", "70"}});
  EXPECT_THAT(browser.text(), HasSubstr("destination account: 2570"));
  again.submit({{"amount", "70"}});
  EXPECT_THAT(again.text(), HasSubstr("Double post"));

  for (const char* view : {"tiles/index", "tiles/freemarker", "freemarker/standardTags"}) {
    EXPECT_EQ(browser.open(fmt::format("/showcase/{}.action", view)).status, 200) << view;
    EXPECT_THAT(browser.text(), testing::ContainsRegex("Tiles|[Ff]ree[Mm]arker")) << view;
  }
  EXPECT_EQ(browser.open("/showcase/any.jsp").status, 403);

  browser.open("/showcase/async/sendMessage?message=hello");
  EXPECT_THAT(browser.open("/showcase/async/receiveNewMessages?lastIndex=0").body,
              HasSubstr("\"hello\""));

  app.expect_to_unload("org.apache.struts2.showcase.action.SkillAction");
}

// It is built for javax.servlet.
TEST(JspWiki, KeepsThePageOfAUserWhoRegisters) {
  RealApp app("jspwiki-war", "wiki");
  const std::string settings = app.in_home("conf/wiki.properties");
  app.start({"jspwiki.custom.config=" + settings, "net.sf.ehcache.skipUpdateCheck=true"});
  write_file(app.in_home("wiki/users.xml"), "<users/>");
  // Should it send mail, that goes no further than the server under test.
  write_file(settings, fmt::format(R"(
    jspwiki.workDir={0}/work
    jspwiki.fileSystemProvider.pageDir={0}/pages
    jspwiki.basicAttachmentProvider.storageDir={0}/attachments
    jspwiki.xmlUserDatabaseFile={0}/users.xml
    mail.smtp.host=127.0.0.1
    mail.smtp.port={1})",
                                   app.in_home("wiki"), app.server.port()));
  EXPECT_TRUE(app.deploy().at("converted").is_string());

  Browser newcomer(app.server);
  newcomer.open("/wiki/Login.jsp?tab=register");
  newcomer.submit({{"loginname", kUser},
                   {"password", kPassword},
                   {"password2", kPassword},
                   {"fullname", "Front Desk"},
                   {"action", "saveProfile"}});

  Browser browser(app.server);
  browser.open("/wiki/Login.jsp");
  browser.submit({{"j_username", kUser}, {"j_password", kPassword}, {"submitlogin", "Login"}});
  browser.open("/wiki/Edit.jsp?page=Menu");
  browser.submit({{"_editedtext", "!!Today\n__crème__ brûlée"}, {"ok", "Save"}});
  EXPECT_EQ(browser.target(), "/wiki/Wiki.jsp?page=Menu");
  EXPECT_EQ(browser.find("//b[. = 'crème']"), "crème");
  EXPECT_THAT(browser.text(), testing::ContainsRegex("Front ?Desk"));
  EXPECT_THAT(read_file(app.in_home("wiki/pages/Menu.txt")), HasSubstr("brûlée"));

  browser.open("/wiki/Upload.jsp?page=Menu");
  browser.upload("files", "list.txt", "milk and oats");
  EXPECT_EQ(Browser(app.server).open("/wiki/attach/Menu/list.txt").body, "milk and oats");

  app.expect_to_unload("org.apache.wiki.WikiEngine");
}

}  // namespace
}  // namespace cattery::test
