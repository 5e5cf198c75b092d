#include "tests/e2e/loading/probe.h"

namespace cattery::test {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

const std::string kManifest = "META-INF/MANIFEST.MF";

TEST(Resources, FollowTheOrderOfClasses) {
  const War war =
      probe_war()
          .file("WEB-INF/classes/everywhere.txt", "classes")
          .lib("b.jar", Jar().file("everywhere.txt", "b"))
          .lib("a.jar", Jar().file("everywhere.txt", "a").file(kManifest, "Class-Path: ../c.jar\n"))
          .file("WEB-INF/c.jar", Jar().file("everywhere.txt", "c").bytes());
  const App child("resources", war);
  EXPECT_EQ(child.ask("Resources.all", "everywhere.txt"), "[classes, a, b, c, lib]");
  EXPECT_EQ(child.ask("Resources.text", "/everywhere.txt"), "classes");
  EXPECT_EQ(child.ask("Resources.text", "loose.txt"), "loose");
  EXPECT_EQ(child.ask("Resources.text", "absent.txt"), "null");
  EXPECT_EQ(child.ask("Resources.classPath"), "[classes/, lib/a.jar, lib/b.jar, c.jar]");
  EXPECT_EQ(child.ask("Resources.url", "java/lang/String.class"),
            "jrt:/java.base/java/lang/String.class");
  EXPECT_THAT(child.ask("Resources.url", "jakarta/servlet/Filter.class"), HasSubstr("/common/"));

  const App parent("parent-first", war);
  EXPECT_EQ(parent.ask("Resources.all", "everywhere.txt"), "[lib, classes, a, b, c]");
  EXPECT_EQ(parent.ask("Resources.text", "everywhere.txt"), "lib");
}

TEST(Resources, EveryUrlIsAPlainOneThatCanBeOpened) {
  const std::string odd = "docs/a b+c#d%20;e!.txt";
  const std::string large(3 << 20, 'x');
  const App app("urls", probe_war()
                            .file("WEB-INF/classes/" + odd, "file")
                            .lib("my lib!.jar", Jar().file(odd, "jar").file("é/large", large)));
  EXPECT_EQ(app.ask("Resources.all", odd), "[file, jar]");
  EXPECT_EQ(app.ask("Resources.asFile", odd), "file");
  EXPECT_THAT(app.ask("Resources.url", "é/large"), StartsWith("jar:file:/"));
  EXPECT_TRUE(app.ask("Resources.text", "é/large") == large);
  EXPECT_THAT(app.ask("Resources.url", ""),
              AllOf(StartsWith("file:/"), EndsWith("/WEB-INF/classes/")));
  // The jar has no entry for the folder, so a URL for it could not be opened.
  EXPECT_EQ(app.ask("Resources.all", "docs/"), "[a b+c#d%20;e!.txt\n]");
}

TEST(Resources, ClassesHaveACodeSourceAndAPackage) {
  const App app("packages", probe_war().lib("a.jar", blanks({"p.Thing", "p.special.Thing"})
                                                         .file(kManifest,
                                                               "Implementation-Title: Things\n"
                                                               "Implementation-Version: 1.2\n\n"
                                                               "Name: p/special/\n"
                                                               "Implementation-Version: 3\n")));
  EXPECT_THAT(app.ask("Classes.origin", "fixtures.loading.Probe"),
              AllOf(StartsWith("file:/"), EndsWith("/WEB-INF/classes/")));
  EXPECT_EQ(app.ask("Classes.describePackage", "p.Thing"), "Things 1.2 null");
  EXPECT_EQ(app.ask("Classes.describePackage", "p.special.Thing"), "Things 3 null");
}

TEST(Resources, ASealedPackageTakesClassesFromOneJar) {
  const App app("sealed",
                probe_war()
                    .lib("a.jar", blanks({"p.A", "q.A"}).file(kManifest, "Sealed: true\n"))
                    .lib("b.jar", blanks({"p.B", "q.B"})));
  const auto violation = StartsWith("java.lang.SecurityException: sealing violation");
  EXPECT_THAT(app.ask("Classes.describePackage", "p.A"), EndsWith(" sealed"));
  EXPECT_THAT(app.ask("Classes.load", "p.B"), violation);
  EXPECT_EQ(app.ask("Classes.load", "q.B"), "[]");
  EXPECT_THAT(app.ask("Classes.load", "q.A"), violation);
}

TEST(Resources, ScannerAndLoaderAgreeOnAMultiReleaseJar) {
  const std::string versions = "META-INF/versions/";
  Jar jar = Jar().file(kManifest, "Multi-Release: true\n").file("release.txt", "base");
  for (const std::string release : {"9", "17", "21", "999"}) {
    jar.file(versions + release + "/release.txt", release);
  }
  jar.file(versions + "11/fixtures/hello/Hello.class", class_bytes("fixtures.hello.Hello"));
  jar.file(versions + "999/future/Thing.class", blank_class("future.Thing"));
  const App app("releases", probe_war().lib("a.jar", jar));

  const std::string expected = std::stoi(app.ask("Classes.javaVersion")) >= 21 ? "21" : "17";
  EXPECT_EQ(app.ask("Resources.text", "release.txt"), expected);
  EXPECT_EQ(app.ask("Resources.all", "release.txt"), "[" + expected + "]");
  EXPECT_EQ(shared_server().get("/releases/hello").body, "hello");
  EXPECT_THAT(app.ask("Classes.load", "future.Thing"), HasSubstr("ClassNotFoundException"));
}

TEST(Resources, ClassGraphFindsClassesAndResources) {
  const App app("classgraph", probe_war()
                                  .published_lib("classgraph")
                                  .file("WEB-INF/classes/lib/Loose.class", blank_class("lib.Loose"))
                                  .lib("a b.jar", blanks({"lib.Packed"}).file("lib/V1.sql", "")));
  EXPECT_EQ(app.ask("Libraries.scan", "lib"),
            "[lib/Loose.class, lib/Packed.class, lib/Thing.class, lib/V1.sql] 3");
}

TEST(Resources, FlywayFindsMigrationsInFoldersAndJars) {
  const App app("flyway",
                probe_war()
                    .published_lib("flyway-core")
                    .published_lib("h2-")
                    .file("WEB-INF/classes/db/migration/V1__loose.sql", "CREATE TABLE A(N INT);")
                    .lib("my scripts.jar",
                         Jar()
                             .file("db/migration/", "")
                             .file("db/migration/V2__packed.sql", "CREATE TABLE B(N INT);")));
  EXPECT_EQ(app.ask("Libraries.migrations", "jdbc:h2:mem:"), "[loose, packed]");
}

TEST(Resources, AnAppWithAnAbstractInitializerAndNoWebXmlStarts) {
  const App app("abstract", probe_war().classes("fixtures.loading.subjects.AbstractInitializer"));
  EXPECT_EQ(app.ask("Classes.step", "fixtures.loading.subjects.AbstractInitializer"), "self");
}

TEST(Resources, ADamagedJarIsNamed) {
  const Response response =
      shared_server().try_deploy("bad-jar", probe_war().file("WEB-INF/lib/a.jar", "<html>"));
  EXPECT_EQ(response.status, 422);
  EXPECT_THAT(response.body, HasSubstr("WEB-INF/lib/a.jar is not a zip archive"));
}

}  // namespace
}  // namespace cattery::test
