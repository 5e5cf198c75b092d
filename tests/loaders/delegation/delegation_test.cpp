#include <gmock/gmock.h>

#include "loaders/delegation/loader.h"
#include "tests/support/archives.h"
#include "tests/support/files.h"

namespace cattery::delegation {
namespace {

using classpath::ClassPathIndex;
using classpath::ResourceEntry;
using test::Jar;
using test::War;
using testing::ElementsAre;
using testing::IsEmpty;
using Texts = std::vector<std::string>;

const Policy kParentFirst{.order = Order::parent_first};

// Notes each question, and has a class only for the one that is called `answering`.
struct RecordingCore final : Core {
  Class note(const std::string& question) {
    asked.push_back(question);
    return question == answering ? this : nullptr;
  }
  Class cached(const ResourceEntry&) override { return note("cache"); }
  Class find_loaded() override { return note("loaded"); }
  Class from_system() override { return note("system"); }
  Class define(const ResourceEntry&) override { return note("self"); }
  Class from_parent() override { return note("parent"); }

  std::string answering;
  Texts asked;
};

Jar holding(const Texts& paths, const std::string& content = "") {
  Jar jar;
  for (const std::string& path : paths) jar.file(path, content);
  return jar;
}

class Delegation : public testing::Test {
 protected:
  Loader app(const War& war, const Policy& policy = {}, const Jar& lib = holding({"unused"})) {
    const auto home = temp_ / std::to_string(++homes_);
    holding({"jakarta/servlet/Servlet.class", "org/compiler/Main.class", "x"}, "common")
        .write(home / "common.jar");
    lib.write(home / "lib.jar");
    war.write_folder(home / "app");
    const auto common = std::make_shared<Loader>(
        ClassPathIndex::of_locations({home / "common.jar"}, 17), kParentFirst, nullptr);
    const auto shared =
        std::make_shared<Loader>(ClassPathIndex::of_locations({home / "lib.jar"}, 17), kParentFirst,
                                 common, Loader::Sight::common_api);
    return {ClassPathIndex::of_app(home / "app", 17), policy, shared};
  }

  static Texts questions(const Loader& loader, std::string_view name) {
    RecordingCore core;
    EXPECT_FALSE(loader.load_class(name, core));
    return core.asked;
  }

  static Texts contents(const Loader& loader, std::string_view name) {
    Texts found;
    for (const auto* entry : loader.resources(name))
      found.push_back(entry ? entry->read() : "system");
    return found;
  }

  const War cart_ = War().file("WEB-INF/classes/shop/Cart.class", "");

 private:
  test::TempDir temp_;
  int homes_ = 0;
};

TEST_F(Delegation, EachStepAnswersInItsTurnAndEndsTheSearch) {
  const std::vector<std::pair<Policy, Texts>> orders = {
      {{}, {"cache", "loaded", "system", "self", "parent"}},
      {kParentFirst, {"cache", "loaded", "system", "parent", "self"}}};
  for (const auto& [policy, steps] : orders) {
    const Loader loader = app(cart_, policy);
    Texts so_far;
    for (const std::string& step : steps) {
      so_far.push_back(step);
      RecordingCore core;
      core.answering = step;
      EXPECT_EQ(name_of(loader.load_class("shop.Cart", core).step), step);
      EXPECT_EQ(core.asked, so_far);
    }
  }
}

TEST_F(Delegation, AsksOnlyWhereTheClassCanBe) {
  EXPECT_THAT(questions(app(cart_), "shop.Other"), ElementsAre("loaded", "system", "parent"));
  EXPECT_THAT(questions(app(cart_), "shop/Cart"), ElementsAre("loaded", "system", "parent"));
  EXPECT_THAT(questions(app(cart_, {.hidden = {"shop"}}), "shop.Cart"),
              ElementsAre("cache", "loaded", "system", "self"));
  EXPECT_THAT(questions(*app(cart_).parent(), "org.compiler.Main"),
              ElementsAre("loaded", "system"));
}

TEST(Routes, TheLongerPackageDecides) {
  const Routes routes({.parent_first = {"org.log", "com.a.api"},
                       .child_first = {"org.log.impl"},
                       .hidden = {"com.a", "jakarta"}});
  EXPECT_EQ(routes.of("org/log/A.class"), Route::parent_first);
  EXPECT_EQ(routes.of("org/log/spi/A.class"), Route::parent_first);
  EXPECT_EQ(routes.of("org/log/impl/A.class"), Route::child_first);
  EXPECT_EQ(routes.of("org/logger/A.class"), Route::child_first);
  EXPECT_EQ(routes.of("com/a/a.properties"), Route::child_only);
  EXPECT_EQ(routes.of("com/a/api/A.class"), Route::parent_first);
  EXPECT_EQ(routes.of("META-INF/services/com.a.Plugin"), Route::child_only);
  EXPECT_EQ(routes.of("jakarta/mail/Session.class"), Route::child_only);
  EXPECT_EQ(routes.of("jakarta/servlet/Servlet.class"), Route::parent_first);
}

TEST(Routes, AppsSeeWhatPagesNeedButNoCompilerOrPool) {
  const std::vector<std::pair<Share, Texts>> expected = {
      {Share::fixed,
       {"jakarta.el.ELResolver", "jakarta.servlet.jsp.PageContext", "jakarta.websocket.Session",
        "org.apache.el.ExpressionFactoryImpl", "org.apache.jasper.runtime.HttpJspBase",
        "org.apache.jasper.servlet.JspServlet", "org.apache.tomcat.InstanceManager",
        "org.apache.catalina.servlets.DefaultServlet"}},
      {Share::offered,
       {"org.apache.juli.logging.Log", "org.apache.tomcat.InstanceManagerBindings",
        "org.apache.tomcat.util.json.JSONFilter"}},
      {Share::hidden,
       {"org.apache.jasper.compiler.Compiler", "org.apache.jasper.servlet.JspServletWrapper",
        "org.eclipse.jdt.internal.compiler.Compiler", "org.apache.tomcat.jdbc.pool.DataSource",
        "org.apache.tomcat.dbcp.dbcp2.BasicDataSource", "org.apache.juli.FileHandler",
        "org.glassfish.tyrus.core.TyrusSession", "org.apache.elk.Graph"}}};
  for (const auto& [share, names] : expected) {
    for (const std::string& name : names) EXPECT_EQ(share_of(path_of_class(name)), share) << name;
  }
  EXPECT_EQ(share_of("META-INF/services/jakarta.servlet.ServletContainerInitializer"),
            Share::hidden);
}

TEST(Routes, ABundledTomcatKeepsItsUtilitiesButNotItsJasper) {
  const Routes routes({.child_first = {"org.apache"}});
  EXPECT_EQ(routes.of("org/apache/jasper/runtime/HttpJspBase.class"), Route::parent_first);
  EXPECT_EQ(routes.of("org/apache/tomcat/util/res/StringManager.class"), Route::child_first);
  EXPECT_EQ(routes.of("META-INF/services/jakarta.el.ExpressionFactory"), Route::child_first);
}

TEST_F(Delegation, ResourcesFollowThePolicy) {
  const War war = War().file("WEB-INF/classes/x", "app").file("WEB-INF/classes/d/y", "app");
  const Jar lib = holding({"x", "d/y"}, "lib");
  EXPECT_THAT(contents(app(war, {}, lib), "x"), ElementsAre("app", "lib", "system"));
  EXPECT_THAT(contents(app(war, kParentFirst, lib), "x"), ElementsAre("lib", "system", "app"));
  EXPECT_THAT(contents(app(war, {.hidden = {"d"}}, lib), "d/y"), ElementsAre("app", "system"));
  EXPECT_THAT(contents(app(war), "jakarta/servlet/Servlet.class"), ElementsAre("system", "common"));
}

TEST_F(Delegation, ResourceNamesAreNormalisedAndStayInside) {
  const Loader loader = app(War().file("WEB-INF/classes/d/y", "app").web_xml(""));
  for (const char* name : {"/d/y", "d//y", "./d/../d/y", "d", "d/", "", "/"}) {
    EXPECT_EQ(loader.own_resources(name).size(), 1) << name;
  }
  for (const char* name : {"d/y/", "../web.xml", "/../web.xml", "D/y"}) {
    EXPECT_THAT(loader.own_resources(name), IsEmpty()) << name;
  }
}

TEST_F(Delegation, AServiceFileOfHiddenProvidersIsHidden) {
  const std::string file = "META-INF/services/java.sql.Driver";
  const Jar lib = holding({file}, "# The driver\r\n org.h2.Driver # only one\r\n");
  EXPECT_EQ(contents(app(cart_, {.hidden = {"org.h2"}}, lib), file).size(), 1);
  EXPECT_EQ(contents(app(cart_, {.hidden = {"org.other"}}, lib), file).size(), 2);
}

}  // namespace
}  // namespace cattery::delegation
