#include "tests/support/probe.h"

namespace cattery::test {
namespace {

using testing::HasSubstr;

// Tomcat's own tasks, as a build file uses them.
class Ant : public ProbeTest {
 protected:
  CommandResult run(const std::string& task, const std::string& attributes = "") const {
    write_file(folder / "build.xml",
               fmt::format(R"(
      <project>
        <taskdef resource="org/apache/catalina/ant/catalina.tasks" onerror="ignore"/>
        <taskdef name="serverinfo" classname="org.apache.catalina.ant.ServerinfoTask"/>
        <{} url="http://127.0.0.1:{}/manager/text" username="admin" password="{}" {}/>
      </project>)",
                           task, server.admin_port(), server.token(), attributes));
    return run_program({"java", "-XX:TieredStopAtLevel=1", "-cp", build_dir() / "jars/ant/*",
                        "org.apache.tools.ant.Main", "-f", folder / "build.xml"});
  }

  std::string output_of(const std::string& task, const std::string& attributes = "") const {
    const CommandResult result = run(task, attributes);
    EXPECT_EQ(result.exit_code, 0) << task << result.out << result.err;
    return result.out;
  }

  TempDir folder;
};

TEST_F(Ant, DrivesAnAppThroughItsLife) {
  server.start();
  const std::string path = "path='/shop'";
  const std::string upload = fmt::format("{} war='{}'", path, (folder / "shop.war").string());
  probe_war("1").write(folder / "shop.war");
  output_of("deploy", upload);
  EXPECT_EQ(version(), "1");

  probe_war("2").file("index.jsp", "hello").write(folder / "shop.war");
  EXPECT_THAT(run("deploy", upload).err, HasSubstr("already exists"));
  output_of("deploy", upload + " update='true'");
  EXPECT_EQ(version(), "2");
  server.get("/shop/");
  EXPECT_THAT(output_of("list"), HasSubstr("/shop:running:1:shop"));
  EXPECT_THAT(output_of("sessions", path), HasSubstr("[1] sessions"));
  EXPECT_THAT(output_of("serverinfo"), HasSubstr("OS Name: [Linux]"));

  output_of("reload", path);
  EXPECT_EQ(status().at("generation"), 3);
  output_of("stop", path);
  EXPECT_EQ(version(), "404");
  output_of("start", path);
  EXPECT_EQ(version(), "2");

  output_of("deploy", upload + " version='42'");
  output_of("undeploy", path);
  EXPECT_EQ(status().at("version"), "42");
  output_of("undeploy", path + " version='42'");
  EXPECT_EQ(server.admin("GET", "/api/apps/shop").status, 404);
  EXPECT_THAT(output_of("findleaks"), HasSubstr("OK - No memory leaks"));
}

}  // namespace
}  // namespace cattery::test
