#include "tests/e2e/context/context_test.h"

namespace cattery::test {
namespace {

std::string parameter_xml(std::string_view name, std::string_view value) {
  return fmt::format("<Parameter name='{}' value='{}'/>", name, value);
}

class ContextFiles : public ContextTest {
 protected:
  void write_context(const std::string& elements) const {
    write_file(context_file(), "<Context>" + elements + "</Context>");
  }
  bool comes_to_have(const std::string& colour) const {
    return eventually([&] { return parameter("colour") == colour; });
  }
};

TEST_F(ContextFiles, TheServersFileReplacesTheAppsAndIsFollowed) {
  server.start();
  const std::string own = parameter_xml("colour", "war") + parameter_xml("size", "war");
  server.deploy("shop", shop_war("1", own));
  server.deploy("shop", shop_war("2", own));
  call("rollback");

  write_context(parameter_xml("colour", "added"));
  EXPECT_TRUE(comes_to_have("added"));
  EXPECT_EQ(parameter("size"), "null");
  EXPECT_EQ(version(), "1") << "The rollback lasts.";

  write_context("<Parameter");
  EXPECT_TRUE(comes_to_fail_with("conf/Catalina/localhost/shop.xml:1: not well-formed"));
  EXPECT_EQ(parameter("colour"), "added");

  write_context(parameter_xml("colour", "changed"));
  EXPECT_TRUE(comes_to_have("changed"));
  EXPECT_EQ(last_error(), "");

  fs::remove(context_file());
  EXPECT_TRUE(comes_to_have("war"));

  call("stop");
  write_context(parameter_xml("colour", "later"));
  shop_war("mark").write_folder(webapps("mark"));
  EXPECT_TRUE(comes_to_serve("mark", "/mark"));
  EXPECT_EQ(version(), "404");
  call("start");
  EXPECT_EQ(parameter("colour"), "later");

  EXPECT_EQ(server.admin("DELETE", "/api/apps/shop").status, 200);
  EXPECT_TRUE(server.logs("shop.xml has no effect until there is an app named shop"));
  EXPECT_TRUE(eventually([&] {
    server.admin("POST", "/api/retired/collect");
    return server.get("/mark/probe/loaders").body.starts_with("1 of");
  }));
}

TEST_F(ContextFiles, ANewFileReachesTheReleaseThatCanRun) {
  shop_war("1", "<Realm className='com.shop.Realm'/>").write(webapps("shop.war"));
  server.start();
  EXPECT_THAT(last_error(), HasSubstr("com.shop.Realm"));
  write_context("");
  EXPECT_TRUE(comes_to_serve("1"));

  sign("start-2.fail");
  shop_war("2").write(webapps("shop.war"));
  EXPECT_TRUE(comes_to_fail_with("told to fail"));
  write_context(valve("CIDR", "allow='10.0.0.0/8'"));
  EXPECT_TRUE(comes_to_serve("403"));
  EXPECT_TRUE(comes_to_fail_with("told to fail"));
}

TEST_F(ContextFiles, AnAppNeverStartsWithoutAFileThatCannotBeRead) {
  shop_war("1").write(webapps("shop.war"));
  server.start();
  EXPECT_EQ(server.stop(), 0);
  fs::create_directories(context_file().parent_path());
  fs::create_symlink(outside / "shop.xml", context_file());
  server.start();
  EXPECT_EQ(version(), "404");
  EXPECT_THAT(last_error(), HasSubstr("a link to nothing"));
  write_file(outside / "shop.xml", "<Context/>");
  EXPECT_TRUE(comes_to_serve("1"));
}

TEST_F(ContextFiles, GiveParametersAndDefaults) {
  write_file(
      server.home() / "conf/context.xml",
      "<Context>" + parameter_xml("all", "${SHOP_REGION} ${BOTH} ${UNSET:-none}") + "</Context>");
  write_file(server.home() / "conf/web.xml", R"(<web-app>
      <servlet>
        <servlet-name>default</servlet-name>
        <servlet-class>org.apache.catalina.servlets.DefaultServlet</servlet-class>
        <init-param><param-name>listings</param-name><param-value>false</param-value></init-param>
        <load-on-startup>1</load-on-startup>
      </servlet>
      <servlet>
        <servlet-name>jsp</servlet-name>
        <servlet-class>org.apache.jasper.servlet.JspServlet</servlet-class>
        <load-on-startup>3</load-on-startup>
      </servlet>
      <servlet-mapping><servlet-name>default</servlet-name><url-pattern>/</url-pattern></servlet-mapping>
      <servlet-mapping><servlet-name>jsp</servlet-name><url-pattern>*.jsp</url-pattern></servlet-mapping>
      <mime-mapping><extension>cat</extension><mime-type>text/x-cat</mime-type></mime-mapping>
    </web-app>)");
  server
      .configure("core: {options: [-DBOTH=property]}\napps: {shop: {parameters: {version: yaml}}}")
      .launch({"SHOP_REGION=eu", "BOTH=variable"});
  server.deploy("shop", shop_war("1", "<Parameter name='version' value='c' override='false'/>")
                            .file("a.cat", "")
                            .file("index.jsp", "${6 * 7}"));
  EXPECT_EQ(parameter("all"), "eu property none");
  EXPECT_EQ(version(), "yaml");
  EXPECT_EQ(server.get("/shop/a.cat").header("Content-Type"), "text/x-cat");
  EXPECT_EQ(server.get("/shop/").body, "42");
}

TEST_F(ContextFiles, ShapeTheClassPath) {
  write_file(server.home() / "lib/who.txt", "shared");
  server.start();
  auto war = [](const std::string& context) {
    return shop_war("1", context)
        .file("WEB-INF/classes/who.txt", "app")
        .file("WEB-INF/classes/own.txt", "app");
  };
  server.deploy("shop", war("<Loader delegate='true'/>"));
  EXPECT_EQ(resource("who.txt"), "shared");

  write_file(outside / "pre/who.txt", "pre");
  write_file(outside / "post/own.txt", "post");
  write_file(outside / "post/deep/more.txt", "post");
  Jar().file("jar.txt", "jar").write(outside / "a.jar");
  auto mount = [&](std::string_view when, std::string_view kind, const char* base, const char* to) {
    return fmt::format(
        "<{}Resources className='org.apache.catalina.webresources.{}ResourceSet' "
        "base='{}' webAppMount='/WEB-INF/{}'/>",
        when, kind, (outside / base).string(), to);
  };
  server.deploy("shop", war("<Resources>" + mount("Pre", "Dir", "pre", "classes") +
                            mount("Post", "Dir", "post", "classes/") +
                            mount("Post", "File", "a.jar", "lib/a.jar") + "</Resources>"));
  EXPECT_EQ(resource("who.txt"), "pre");
  EXPECT_EQ(resource("own.txt"), "app");
  EXPECT_EQ(resource("deep/more.txt"), "post");
  EXPECT_EQ(resource("jar.txt"), "jar");
  fs::remove(outside / "a.jar");
  EXPECT_THAT(call("reload").body, HasSubstr("a.jar does not exist"));

  server.configure(
      fmt::format("apps: {{shop: {{loader: {{extra: ['{}']}}}}}}", (outside / "post").string()));
  server.deploy("shop", war(""));
  server.deploy("other", war(""));
  EXPECT_EQ(resource("own.txt"), "post");
  EXPECT_EQ(server.get("/other/report/resource?deep/more.txt").body, "absent");
  write_file(outside / "post/own.txt", "edited since");
  EXPECT_EQ(resource("own.txt"), "edited since");
}

}  // namespace
}  // namespace cattery::test
