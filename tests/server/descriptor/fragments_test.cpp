#include "tests/server/descriptor/assembly.h"

namespace cattery::descriptor {
namespace {

class Fragments : public AssemblyTest {
 protected:
  // Adds NAME.jar, whose fragment has that name and a listener of that name. In `before` and
  // `after` each letter is a fragment, and * stands for the others.
  void add(const std::string& name, std::string_view before = "", std::string_view after = "") {
    std::string ordering = tag("before", names(before)) + tag("after", names(after));
    bool is_ordered = !before.empty() || !after.empty();
    war.lib(name + ".jar", fragment(tag("name", name) + listener(name) +
                                    (is_ordered ? tag("ordering", ordering) : "")));
  }

  static std::string names(std::string_view letters) {
    std::string xml;
    for (char letter : letters) xml += letter == '*' ? "<others/>" : tag("name", {&letter, 1});
    return xml;
  }

  std::string order() {
    std::string letters;
    for (const std::string& name : assembled().listeners) letters += name;
    return letters;
  }
};

TEST_F(Fragments, FollowWebXmlInTheOrderOfTheirJars) {
  add("B");
  add("A");
  war.web_xml(listener("W") + listener("B"));
  EXPECT_EQ(order(), "WBA");
  EXPECT_EQ(assembled().ordered_libs, std::nullopt);
}

TEST_F(Fragments, OrderThemselves) {
  add("A", "", "*C");
  add("B", "*");
  add("C", "", "*");
  add("D");
  add("E", "Z");
  add("F", "*B");
  EXPECT_EQ(order(), "FBDECA");
  EXPECT_EQ(assembled().ordered_libs,
            (Strings{"F.jar", "B.jar", "D.jar", "E.jar", "C.jar", "A.jar"}));
}

TEST_F(Fragments, OneThatGoesFirstOrLastTakesItsNeighboursAlong) {
  add("A", "", "E");
  add("B");
  add("C", "*", "D");
  add("D");
  add("E", "", "*");
  EXPECT_EQ(order(), "DCBEA");
}

TEST_F(Fragments, ACycleIsNamedAndAnAbsoluteOrderingSettlesIt) {
  add("A", "", "B");
  add("B", "", "C");
  add("C", "", "B");
  EXPECT_THAT(error(),
              HasSubstr("put WEB-INF/lib/B.jar after WEB-INF/lib/C.jar after WEB-INF/lib/B.jar."));
  war.web_xml(tag("absolute-ordering", names("C*AC")));
  EXPECT_EQ(order(), "CBA");
}

TEST_F(Fragments, NoneCanGoBothFirstAndLast) {
  add("A", "*", "B");
  add("B", "", "*");
  EXPECT_THAT(error(), HasSubstr("B.jar both before and after the others"));
}

TEST_F(Fragments, TwoWithOneNameNeedAnAbsoluteOrdering) {
  add("A");
  war.lib("copy.jar", fragment(tag("name", "A") + listener("a")));
  EXPECT_THAT(error(), HasSubstr("A.jar and WEB-INF/lib/copy.jar both have a web fragment named"));
  war.web_xml(tag("absolute-ordering", names("A")));
  EXPECT_EQ(order(), "Aa");
}

TEST_F(Fragments, AnAbsoluteOrderingLeavesOutWholeJars) {
  add("A");
  war.lib("out.jar",
          fragment("<login-config/>")
              .classes(annotated("Starter"))
              .file("META-INF/services/jakarta.servlet.ServletContainerInitializer", "I"));
  war.web_xml(tag("absolute-ordering", names("ZA")));
  WebApp app = assembled();
  EXPECT_THAT(app.listeners, ElementsAre("A"));
  EXPECT_THAT(app.initializers, IsEmpty());
  EXPECT_EQ(app.ordered_libs, Strings{"A.jar"});
  EXPECT_THAT(app.warnings, ElementsAre(HasSubstr("no jar has a fragment named \"Z\"")));
}

TEST_F(Fragments, AMistakeNamesTheJar) {
  war.lib("a.jar", fragment("\n<listener>"));
  EXPECT_THAT(error(), testing::StartsWith("WEB-INF/lib/a.jar!/META-INF/web-fragment.xml:2: "));
}

TEST_F(Fragments, MustAgreeOnWhatWebXmlLeavesOpen) {
  auto settings = [](const std::string& n) {
    return Strings{param("context-param", "p", n),
                   declare("servlet", "s", "S" + n),
                   declare("servlet", "s", "S", tag("load-on-startup", n)),
                   declare("filter", "f", "F", param("init-param", "p", n)),
                   tag("session-config", tag("session-timeout", n)),
                   tag("session-config", tag("cookie-config", tag("name", n))),
                   tag("mime-mapping", tag("extension", "x") + tag("mime-type", n)),
                   tag("error-page", tag("error-code", "404") + tag("location", "/" + n))};
  };
  for (std::size_t i = 0; i < settings("").size(); ++i) {
    SCOPED_TRACE(settings("n")[i]);
    war.web_xml("").lib("a.jar", fragment(settings("1")[i]));
    war.lib("b.jar", fragment(settings("1")[i]));
    EXPECT_EQ(error(), "accepted");
    war.lib("b.jar", fragment(settings("2")[i]));
    EXPECT_THAT(error(), AllOf(HasSubstr("a.jar!"), HasSubstr("b.jar!"), HasSubstr("disagree on")));
    war.web_xml(settings("3")[i]);
    EXPECT_EQ(error(), "accepted");
  }
}

TEST_F(Fragments, FillInWhatWebXmlLeavesOut) {
  war.web_xml(declare("servlet", "s", "", param("init-param", "a", "main")));
  war.lib("a.jar",
          fragment(declare("servlet", "s", "S",
                           param("init-param", "a", "jar") + param("init-param", "b", "jar"))));
  Servlet servlet = assembled().servlets.at(0);
  EXPECT_EQ(servlet.class_name, "S");
  EXPECT_EQ(servlet.init_params, (Params{{"a", "main"}, {"b", "jar"}}));
}

TEST_F(Fragments, MappingsAddUpUnlessWebXmlHasItsOwn) {
  auto mapped = [](const std::string& pattern) {
    return declare("servlet", "s", "S") + map_to("servlet", "s", pattern) +
           declare("filter", "f", "F") + map_to("filter", "f", pattern);
  };
  war.lib("a.jar", fragment(mapped("/a"))).lib("b.jar", fragment(mapped("/b")));
  EXPECT_THAT(assembled().servlets.at(0).url_patterns, ElementsAre("/a", "/b"));
  EXPECT_EQ(assembled().filter_mappings.size(), 2);
  war.web_xml(mapped("/main"));
  WebApp app = assembled();
  EXPECT_THAT(app.servlets.at(0).url_patterns, ElementsAre("/main"));
  ASSERT_EQ(app.filter_mappings.size(), 1);
  EXPECT_THAT(app.filter_mappings[0].url_patterns, ElementsAre("/main"));
}

TEST_F(Fragments, TheAppTakesAPatternFromALibrary) {
  war.lib("a.jar", fragment(declare("servlet", "theirs", "T") + map_to("servlet", "theirs", "/x")));
  war.web_xml(declare("servlet", "ours", "O") + map_to("servlet", "ours", "/x"));
  WebApp app = assembled();
  EXPECT_THAT(app.servlets.at(0).url_patterns, ElementsAre("/x"));
  EXPECT_THAT(app.servlets.at(1).url_patterns, IsEmpty());
  EXPECT_THAT(app.warnings, ElementsAre(HasSubstr("maps it to \"ours\", which wins")));
}

TEST_F(Fragments, AnAppIsDistributableOnlyIfAllAre) {
  war.web_xml("<distributable/>").classes(annotated("Plain"));
  war.lib("a.jar", fragment("<distributable/>"));
  EXPECT_TRUE(assembled().distributable);
  add("B");
  EXPECT_FALSE(assembled().distributable);
}

}  // namespace
}  // namespace cattery::descriptor
