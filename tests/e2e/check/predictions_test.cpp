#include <boost/json/serialize.hpp>

#include "tests/e2e/check/scene.h"

namespace cattery::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// Each class of the library has a jar of its own, so that each case is a conflict of its own.
War war_of_every_error() {
  War war = war_of_cases({"NoClass", "NoMethod", "NoField", "NoAccess", "NotStatic", "Incomplete",
                          "Abstract", "Circular", "Constrained", "Unverifiable"});
  for (const std::string name :
       {"Methods", "Fields", "Access", "Statics", "Task", "Concrete", "Base", "Cat"}) {
    war.lib(name + ".jar", found({name}));
  }
  for (const std::string name : {"Token", "Animal"}) war.lib(name + ".jar", built({name}));
  replace_case(war, "Truncated", class_bytes(case_class("Truncated")).substr(0, 100));
  replace_case(war, "TooNew", class_bytes(case_class("TooNew")).replace(7, 1, 1, '\x7f'));
  return war;
}

struct Prediction {
  std::string name;  // In Cases.java.
  std::string error;
  std::string source;  // The other party, which the finding must name.
};

class Predictions : public testing::TestWithParam<Prediction> {
 protected:
  static void SetUpTestSuite() {
    const War war = war_of_every_error();
    check_server().deploy("errors", war);
    checked = check(war, {"--home", check_server().home()});
    verified = check(war, {"--home", check_server().home(), "--verify"});
  }

  static inline Checked checked;
  static inline Checked verified;
};

TEST_P(Predictions, CheckNamesWhatTheJvmThrows) {
  const auto& [name, error, source] = GetParam();
  EXPECT_EQ(check_server().get("/errors/run?" + name).body, error);

  const Checked& result = error == "VerifyError" ? verified : checked;
  EXPECT_EQ(result.exit_code, 1);
  std::vector<std::string> about_it;
  for (const boost::json::value& finding : result.json.at("findings").as_array()) {
    if (finding.at("severity") != "error" || finding.at("kind").as_string() != error) continue;
    about_it.push_back(boost::json::serialize(finding));
  }
  EXPECT_THAT(about_it, ElementsAre(AllOf(HasSubstr(case_class(name)), HasSubstr(source))))
      << boost::json::serialize(result.json);
}

INSTANTIATE_TEST_SUITE_P(
    Each, Predictions,
    testing::Values(Prediction{"NoClass", "NoClassDefFoundError", "Built$Gone"},
                    Prediction{"NoMethod", "NoSuchMethodError", "Methods.jar"},
                    Prediction{"NoField", "NoSuchFieldError", "Fields.jar"},
                    Prediction{"NoAccess", "IllegalAccessError", "Access.jar"},
                    Prediction{"NotStatic", "IncompatibleClassChangeError", "Statics.jar"},
                    Prediction{"Incomplete", "AbstractMethodError", "Task.jar"},
                    Prediction{"Abstract", "InstantiationError", "Concrete.jar"},
                    Prediction{"Truncated", "ClassFormatError", "WEB-INF/classes"},
                    Prediction{"Circular", "ClassCircularityError", "Built$Base"},
                    Prediction{"TooNew", "UnsupportedClassVersionError", "WEB-INF/classes"},
                    Prediction{"Constrained", "LinkageError", "service.jar"},
                    Prediction{"Unverifiable", "VerifyError", "Built$Cat"}),
    [](const auto& each) { return each.param.error; });

TEST(Cases, RunAndPassWithTheLibraryThatTheyWereBuiltWith) {
  War war = war_of_cases({"NoClass", "NoMethod", "NoField", "NoAccess", "NotStatic", "Incomplete",
                          "Abstract", "Circular", "Constrained", "Unverifiable", "TooNew"});
  war.lib("library.jar", Jar().classes("fixtures.check.Built"));
  const Checked result = check(war, {"--verify"});
  EXPECT_THAT(result.kinds(), IsEmpty());
  EXPECT_EQ(result.exit_code, 0);

  check_server().deploy("sound", war);
  for (const std::string name : {"NoMethod", "Incomplete", "Constrained", "Unverifiable"}) {
    EXPECT_EQ(check_server().get("/sound/run?" + name).body, "ran") << name;
  }
}

TEST(Cases, LessDirectFailuresArePredictedToo) {
  const auto expect = [](const std::string& name, const Jar& library, const std::string& error,
                         const std::vector<std::string>& options = {}) {
    const War war = war_of_cases({name}).lib("library.jar", library);
    EXPECT_THAT(check(war, options).kinds(), ElementsAre("error " + error)) << name;
    check_server().deploy("indirect", war);
    EXPECT_EQ(check_server().get("/indirect/run?" + name).body, error);
  };
  expect("Uncaught", built({"Careful"}), "NoClassDefFoundError");
  expect("Lambda", found({"Sink"}), "AbstractMethodError");
  expect("Hopeful", built({"Animal"}), "NoClassDefFoundError", {"--verify"});
}

TEST(Cases, AHandlerThatThrowsOnlySomeErrorsAgainStillGuards) {
  const War war = war_of_cases({"Forgiving"});
  EXPECT_THAT(check(war).kinds(), ElementsAre("warning NoClassDefFoundError"));
  check_server().deploy("forgiving", war);
  EXPECT_EQ(check_server().get("/forgiving/run?Forgiving").body, "ran");
}

TEST(Verify, ReportsAMalformedClassOnceAndALibrarysFaultAsAWarning) {
  War war = war_of_cases({});
  replace_case(war, "Twins", with_constant(class_bytes(case_class("Twins")), "younger", "elder"));
  replace_case(war, "Truncated", class_bytes(case_class("Truncated")).substr(0, 100));
  war.lib(
      "pets.jar",
      found({"Cat"}).classes("fixtures.check.Built$Animal").classes(case_class("Unverifiable")));
  const Checked result = check(war, {"--verify"});
  std::vector<std::string> malformed;
  for (const boost::json::value& finding : result.json.at("findings").as_array()) {
    if (finding.at("kind") != "ClassFormatError") continue;
    for (const auto& caller : finding.at("callers").as_array()) {
      malformed.emplace_back(caller.as_string());
    }
  }
  EXPECT_THAT(malformed,
              testing::UnorderedElementsAre(case_class("Twins"), case_class("Truncated")));
  EXPECT_THAT(result.kinds(), Contains("warning VerifyError"));
  EXPECT_THAT(result.text_of("VerifyError"),
              AllOf(HasSubstr("pets.jar"), HasSubstr("not assignable"), Not(HasSubstr("\n"))));

  check_server().deploy("twins", war);
  EXPECT_EQ(check_server().get("/twins/run?Twins").body, "ClassFormatError");
}

TEST(Jdk, ItsInternalsAreClosedUnlessTheOptionsOpenThem) {
  const War war = war_that_names("sun/security/util/Debug");
  const Checked closed = check(war);
  EXPECT_THAT(closed.kinds(), ElementsAre("error IllegalAccessError"));
  EXPECT_THAT(closed.text_of("IllegalAccessError"), HasSubstr("java.base/sun.security.util"));
  check_server().deploy("internal", war);
  EXPECT_EQ(check_server().get("/internal/run?Literal").body, "IllegalAccessError");

  for (const std::string option : {"--add-exports", "--add-opens"}) {
    const std::string yaml =
        "core: {options: [" + option + "=java.base/sun.security.util=ALL-UNNAMED]}";
    EXPECT_THAT(check_with(war, yaml).kinds(), IsEmpty()) << option;
  }
  // The server opens this one by itself.
  EXPECT_THAT(check(war_that_names("sun/rmi/transport/Target")).text_of("IllegalAccessError"),
              Not(HasSubstr("--add-")));
}

TEST(Jdk, OfTheServersClassesOnlyThoseThatAppsCanLoadCount) {
  EXPECT_THAT(check(war_that_names("org/apache/tomcat/InstrumentableClassLoader")).kinds(),
              IsEmpty());
  for (const char* hidden : {"cattery/loader/WebappClassLoader", "org/apache/jasper/JspC"}) {
    EXPECT_THAT(check(war_that_names(hidden)).kinds(), ElementsAre("error NoClassDefFoundError"));
  }
}

TEST(Jdk, ARemovedPackageIsNamedAsSuch) {
  const War war = war_that_names("javax/xml/bind/JAXB");
  const Checked result = check(war);
  EXPECT_THAT(result.kinds(), ElementsAre("error NoClassDefFoundError"));
  EXPECT_THAT(result.text_of("NoClassDefFoundError"), HasSubstr("which JDK 8 had"));
  check_server().deploy("removed", war);
  EXPECT_EQ(check_server().get("/removed/run?Literal").body, "NoClassDefFoundError");
}

TEST(Jdk, AModuleOutsideTheBootLayerCountsOnceItIsAdded) {
  const War war = war_that_names("jdk/incubator/vector/VectorShape");
  EXPECT_THAT(check(war).kinds(), Contains("error NoClassDefFoundError"));
  EXPECT_THAT(check_with(war, "core: {options: [--add-modules=jdk.incubator.vector]}").kinds(),
              IsEmpty());
}

}  // namespace
}  // namespace cattery::test
