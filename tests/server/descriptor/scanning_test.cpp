#include "loaders/classpath/source.h"
#include "server/descriptor/scan_store.h"
#include "tests/server/descriptor/assembly.h"
#include "tests/support/files.h"

namespace cattery::descriptor {
namespace {

using Annotations = AssemblyTest;
using Initializers = AssemblyTest;
using Scanning = AssemblyTest;

constexpr char kServices[] = "META-INF/services/jakarta.servlet.ServletContainerInitializer";

test::Jar offering(const std::string& initializer) {
  return test::Jar().classes(initializer).file(kServices, initializer);
}

TEST_F(Annotations, DeclareComponents) {
  war.classes(annotated("Upload")).classes(annotated("Audit"));
  war.lib("a.jar", test::Jar().classes(annotated("Plain")).classes(annotated("Starter")));
  WebApp app = assembled();
  const Servlet& upload = app.servlets.at(0);
  EXPECT_EQ(upload.name, "upload");
  EXPECT_EQ(upload.class_name, annotated("Upload"));
  EXPECT_THAT(upload.url_patterns, ElementsAre("/upload", "*.up"));
  EXPECT_EQ(upload.load_on_startup, 2);
  EXPECT_EQ(upload.async_supported, true);
  EXPECT_EQ(upload.multipart, (Multipart{"spool", 5'000'000'000, -1, 7}));
  EXPECT_THAT(app.roles, ElementsAre("clerk"));
  EXPECT_EQ(app.servlets.at(0).run_as, "clerk");
  EXPECT_EQ(app.servlets.at(1).name, annotated("Plain"));
  EXPECT_THAT(app.servlets.at(1).url_patterns, ElementsAre("/plain"));
  EXPECT_EQ(app.filters.at(0).name, "audit");
  EXPECT_THAT(
      app.filter_mappings.at(0),
      testing::FieldsAre("audit", Strings{"/*"}, Strings{"upload"}, Strings{"ERROR", "FORWARD"}));
  EXPECT_THAT(app.listeners, ElementsAre(annotated("Starter")));
}

TEST_F(Annotations, GiveWayToAnyDescriptor) {
  war.classes(annotated("Upload"));
  war.lib("a.jar", fragment(declare("servlet", "upload", "",
                                    param("init-param", "a", "xml") + "<multipart-config/>") +
                            map_to("servlet", "upload", "/xml")));
  Servlet upload = assembled().servlets.at(0);
  EXPECT_EQ(upload.class_name, annotated("Upload"));
  EXPECT_EQ(upload.init_params, (Params{{"a", "xml"}, {"b", "annotation"}}));
  EXPECT_THAT(upload.url_patterns, ElementsAre("/xml"));
  EXPECT_EQ(upload.multipart, Multipart());
}

TEST_F(Annotations, AClassDeclaredUnderAnotherNameIsASecondServlet) {
  war.classes(annotated("Upload")).web_xml(declare("servlet", "other", annotated("Upload")));
  WebApp app = assembled();
  ASSERT_EQ(app.servlets.size(), 2);
  EXPECT_THAT(app.servlets[0].init_params, IsEmpty());
  EXPECT_EQ(app.servlets[0].multipart.value().location, "spool");
}

TEST_F(Annotations, ADisabledServletLosesItsPatterns) {
  war.classes(annotated("Upload"))
      .web_xml(declare("servlet", "upload", "", tag("enabled", "false")));
  EXPECT_THAT(assembled().servlets.at(0).url_patterns, IsEmpty());
}

TEST_F(Annotations, MetadataCompleteCoversOneJarOrTheWholeApp) {
  war.classes(annotated("Plain"));
  war.lib("a.jar",
          fragment(listener("L"), "metadata-complete='true'").classes(annotated("Starter")));
  EXPECT_THAT(assembled().listeners, ElementsAre("L"));
  EXPECT_EQ(assembled().servlets.size(), 1);
  war.web_xml("", "metadata-complete='true'");
  EXPECT_THAT(assembled().listeners, IsEmpty());
  EXPECT_THAT(assembled().servlets, IsEmpty());
}

TEST_F(Annotations, AContradictionNamesTheClass) {
  war.classes(annotated("Ambiguous"));
  EXPECT_THAT(error(), AllOf(HasSubstr("$Ambiguous in WEB-INF/classes"), HasSubstr("has both")));
}

TEST_F(Initializers, ComeFromTheParentsFirstAndEachOnce) {
  shared.file(kServices, "Shared");
  war.file(std::string("WEB-INF/classes/") + kServices,
           "\xEF\xBB\xBFOwn # Ours.\r\n\r\n Shared\r\n");
  war.lib("a.jar", test::Jar().file(kServices, "A"));
  war.lib("b.jar",
          fragment("<ordering><before><others/></before></ordering>").file(kServices, "B"));
  Strings names;
  for (const Initializer& found : assembled().initializers) names.push_back(found.class_name);
  EXPECT_THAT(names, ElementsAre("Shared", "Own", "B", "A"));
}

TEST_F(Initializers, OneThatIsHiddenRunsOnlyIfTheAppHasItsOwnCopy) {
  shared.file(kServices, "hidden.Theirs\nhidden.Both");
  war.file("WEB-INF/classes/hidden/Both.class", "");
  EXPECT_THAT(assembled().initializers, ElementsAre(testing::FieldsAre("hidden.Both", IsEmpty())));
}

TEST_F(Initializers, ABadServiceFileIsNamed) {
  war.lib("a.jar", test::Jar().file(kServices, "A\nB, C"));
  EXPECT_THAT(error(), HasSubstr("Initializer:2: \"B, C\" is not a class name"));
}

TEST_F(Initializers, GetSubtypesAcrossJarsAndParentsEvenIfMetadataIsComplete) {
  shared.classes(handled("Special"));
  war.lib("a.jar", offering(handled("Finder")).classes(handled("Plugin")).classes(handled("Base")));
  war.classes(handled("Leaf")).classes(annotated("Plain")).web_xml("", "metadata-complete='true'");
  EXPECT_THAT(assembled().initializers.at(0).handled_classes,
              ElementsAre(handled("Leaf"), handled("Base")));
}

TEST_F(Initializers, GetClassesAnnotatedAnywhere) {
  shared = offering(handled("Finder"));
  for (const char* name : {"Mark", "OnAnnotation", "OnField", "OnMethod", "OnType"}) {
    war.classes(handled(name));
  }
  EXPECT_THAT(assembled().initializers.at(0).handled_classes,
              ElementsAre(handled("OnField"), handled("OnMethod"), handled("OnType")));
}

TEST_F(Initializers, SeeThroughTheServersOwnClasses) {
  war.lib("a.jar", offering(handled("ServletFinder")).classes(annotated("Plain")));
  war.classes(annotated("Plain")).classes(annotated("Audit"));
  EXPECT_THAT(assembled().initializers.at(0).handled_classes, ElementsAre(annotated("Plain")));
}

TEST_F(Initializers, ThoseOfABundledTomcatAreSkipped) {
  war.lib("tomcat.jar", fragment(listener("org.apache.tomcat.websocket.server.WsContextListener"))
                            .file(kServices,
                                  "org.apache.tomcat.websocket.server.WsSci\n"
                                  "org.apache.jasper.servlet.JasperInitializer"));
  EXPECT_THAT(assembled().initializers, IsEmpty());
  EXPECT_THAT(assembled().listeners, IsEmpty());
}

TEST_F(Scanning, ADamagedClassGivesOnlyAWarning) {
  war.file("WEB-INF/classes/Bad.class", "junk").classes(annotated("Plain"));
  war.file("WEB-INF/classes/._Bad.class", "macOS metadata").web_xml(declare("servlet", "s", "Bad"));
  WebApp app = assembled();
  EXPECT_EQ(app.servlets.size(), 2);
  EXPECT_THAT(app.warnings, ElementsAre(AllOf(HasSubstr("1 damaged"), HasSubstr("Bad.class"))));
}

TEST_F(Scanning, SeesOnlyWhatTheLoaderWouldLoad) {
  auto path = [](const std::string& name) {
    return "fixtures/descriptor/Annotated$" + name + ".class";
  };
  auto bytes = [](const std::string& name) { return test::class_bytes(annotated(name)); };
  war.lib("a.jar", test::Jar()
                       .file("META-INF/MANIFEST.MF", "Multi-Release: true\n")
                       .file("META-INF/versions/11/" + path("Plain"), bytes("Plain"))
                       .file("META-INF/versions/99/" + path("Upload"), bytes("Upload"))
                       .file("backup/" + path("Starter"), bytes("Starter")));
  WebApp app = assembled();
  ASSERT_EQ(app.servlets.size(), 1);
  EXPECT_EQ(app.servlets[0].name, annotated("Plain"));
  EXPECT_THAT(app.listeners, IsEmpty());
}

TEST_F(Scanning, SurvivesAClassThatExtendsItself) {
  std::string bytes = test::class_bytes(handled("Leaf"));
  bytes.replace(bytes.find("Handled$Base"), 12, "Handled$Leaf");
  war.file("WEB-INF/classes/fixtures/descriptor/Handled$Leaf.class", bytes);
  war.lib("a.jar", offering(handled("Finder"))).web_xml(listener(handled("Leaf")));
  EXPECT_THAT(assembled().initializers.at(0).handled_classes, IsEmpty());
}

TEST_F(Scanning, ReadsARealJarOnceForAllItsCopies) {
  using classpath::Source;
  test::TempDir folder;
  copy(test::published_jar("h2-"), folder / "copy.jar");
  Source original(test::published_jar("h2-"), "h2.jar", Source::Role::library, 17);
  Source twin(folder / "copy.jar", "copy.jar", Source::Role::library, 17);
  const auto scan = scan_all({&original}, folder / "scans").at(0);
  EXPECT_GT(scan->classes.size(), 1000);
  EXPECT_THAT(scan->damaged, IsEmpty());

  const std::filesystem::path kept = folder / "scans" / scan_file_name(twin);
  const std::string whole = test::read_file(kept);
  save_scan(folder / "again", *load_scan(kept));
  EXPECT_EQ(test::read_file(folder / "again"), whole);
  save_scan(kept, {{{.name = "kept.Only"}}, {}});
  EXPECT_EQ(scan_all({&twin}, folder / "scans").at(0)->classes.size(), 1);

  for (const std::string& damaged : {whole.substr(0, 999), whole + "x", std::string()}) {
    test::write_file(kept, damaged);
    EXPECT_EQ(scan_all({&twin}, folder / "scans").at(0)->classes.size(), scan->classes.size());
    EXPECT_EQ(test::read_file(kept), whole);
  }
}

}  // namespace
}  // namespace cattery::descriptor
