#include <random>

#include "tests/e2e/console/browser.h"
#include "tests/support/probe.h"

namespace cattery::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Console : public ProbeTest {
 protected:
  void SetUp() override {
    Jar()
        .classes("fixtures.explain.shared")
        .classes("fixtures.leaks.shared")
        .write(server.home() / "lib/library.jar");
    server.configure("unload: {collect_after: null}\napps: {shop: {loader: {hidden: [org.h2]}}}");
    server.start();
    browser.open(fmt::format("http://127.0.0.1:{}/", server.admin_port()));
  }

  void TearDown() override {
    EXPECT_EQ(browser.complaints(), "");
    EXPECT_EQ(browser.run("return performance.getEntriesByType('resource')"
                          ".filter(each => !each.name.startsWith(origin + '/')).length"),
              0);
  }

  void sign_in() const {
    browser.comes_to_show("#sign-in", "work/admin.token");
    browser.press(server.token() + kEnter);
    browser.comes_to_show("#main", "Apps");
  }

  void push(const std::string& button) const {
    browser.tab_to(button);
    browser.press(kEnter);
  }

  Browser browser;
  TempDir files;
};

TEST_F(Console, OnlyItsOwnFilesAreOpen) {
  const auto get = [&](const char* path) {
    return Connection(server.admin_port()).request("GET", path);
  };
  EXPECT_THAT(*get("/").header("Content-Security-Policy"), HasSubstr("default-src 'none'"));
  EXPECT_EQ(get("/console/main.js").header("Content-Type"), "text/javascript");
  EXPECT_EQ(get("/console/").status, 404);
  EXPECT_EQ(get("/console/../boot.jar").status, 401);
  EXPECT_EQ(get("/console/..%2fboot.jar").status, 400);

  browser.comes_to_show("#sign-in", "Sign in");
  browser.press("wrong" + kEnter);
  browser.comes_to_show("#sign-in", "does not accept this token");
  EXPECT_EQ(browser.text("#main"), "");
  sign_in();
  push("sign-out");
  browser.comes_to_show("#sign-in", "Sign in");
  EXPECT_EQ(browser.run("return sessionStorage.length"), 0);
}

TEST_F(Console, ADroppedWarIsDeployedWithProgressAndTheKeyboardDoesTheRest) {
  sign_in();
  browser.comes_to_show("#apps", "No app is deployed.");
  std::string noise(600'000, '\0');
  std::ranges::generate(noise, std::mt19937(1));
  probe_war("1").file("noise", noise).write(files / "shop.war");
  browser.run(
      "window.steps = new Set;"
      "new MutationObserver(all => all.forEach(change => steps.add(change.target.position)))"
      ".observe(document.body, {attributes: true, subtree: true})");
  browser.emulate("Network.enable", {});
  browser.emulate("Network.emulateNetworkConditions", {{"offline", false},
                                                       {"latency", 0},
                                                       {"downloadThroughput", -1},
                                                       {"uploadThroughput", 400'000}});
  browser.drop(files / "shop.war");
  browser.comes_to_show("#notice", "shop: generation 1 serves /shop.");
  EXPECT_EQ(browser.run("return [...steps].some(part => part > 0 && part < 1)"), true);
  EXPECT_EQ(version(), "1");
  browser.comes_to_show("#apps .requests", "1");

  probe_war("2").write(files / "build 2.war");
  browser.tab_to("deploy-as");
  browser.press("shop");
  browser.drop(files / "build 2.war");
  browser.comes_to_show("#notice", "generation 2 serves");
  write_file(files / "shop.war", "no zip");
  browser.drop(files / "shop.war");
  browser.comes_to_show("#notice", "generation 2 keeps serving");
  browser.comes_to_show("#apps .error", "shop.war not deployed");

  push("Reload shop");
  browser.comes_to_show("#timeline", "shop 4");
  EXPECT_THAT(browser.text("#notice"), HasSubstr("not deployed")) << "A failure stays.";
  EXPECT_EQ(browser.run("return document.activeElement.ariaLabel"), "Reload shop");
  push("Dismiss");
  EXPECT_THAT(browser.text("#notice"), Not(HasSubstr("not deployed")));
  push("Roll back shop");
  push("confirm-yes");
  EXPECT_TRUE(comes_to_serve("1"));
  browser.comes_to_show("#notice", "generation 5 serves");
  push("Stop shop");
  push("confirm-yes");
  browser.comes_to_show("#apps", "stopped");
  browser.press(kEnter);
  browser.comes_to_show("#apps", "serving");

  push("Undeploy shop");
  browser.comes_to_show("#confirm", "This deletes its files");
  browser.press(kEscape);
  EXPECT_EQ(version(), "1");
  browser.press(kEnter);
  push("confirm-yes");
  browser.comes_to_show("#apps", "No app is deployed.");
  EXPECT_FALSE(std::filesystem::exists(webapps("shop.war")));
}

TEST_F(Console, ExplainsLoadersFindingsRepairsAndLeaks) {
  const War leaky = War().classes("fixtures.explain");
  server.deploy("reports", leaky);
  server.get("/reports/list");
  server.deploy("reports", leaky);
  server.deploy("blog", War().classes("fixtures.leaks"));
  server.get("/blog/leak/plant?OwnThreads$RepeatingTimer");
  server.admin("POST", "/api/apps/blog/reload");
  server.deploy("shop",
                probe_war("1")
                    .lib("events-1.0.jar", Jar().classes("fixtures.explain.shared"))
                    .lib("events-2.0.jar", Jar().file("fixtures/explain/shared/Shelf.class",
                                                      class_bytes("fixtures.hello.Hello"))));
  sign_in();
  push("collect");
  browser.comes_to_show("#notice", "1 generation leaked");
  browser.comes_to_show("#timeline .chain", "static field fixtures.explain.shared.Shelf.ITEMS");
  EXPECT_EQ(browser.text("#timeline .chain li:last-child code"),
            "cattery.loader.WebappClassLoader");
  EXPECT_THAT(browser.text("#timeline .repairs"), HasSubstr("timers"));
  EXPECT_EQ(browser.run("return [...document.querySelectorAll('.bar')].filter(bar => "
                        "bar.offsetWidth > 0 && bar.offsetLeft + bar.offsetWidth <= "
                        "bar.parentNode.offsetWidth + 7).length"),
            5);
  browser.comes_to_show("#findings", "shop TwoVersions");

  EXPECT_THAT(browser.text("#loaders ul ul ul ul"),
              AllOf(HasSubstr("blog generation 2, child-first"), HasSubstr("Hidden: org.h2"),
                    Not(HasSubstr("events-1.0.jar"))));
  push("shop");
  browser.comes_to_show("#loaders", "WEB-INF/lib/events-1.0.jar");

  browser.tab_to("why-app");
  browser.press("s/fixtures.explain.shared.Shelves" + kEnter);
  browser.comes_to_show("#why-answer", "Neither shop");
  browser.press(kTab + "/fixtures.explain.shared.Shelf" + kEnter);
  browser.comes_to_show("#why-answer", "comes from WEB-INF/lib/events-1.0.jar");
  EXPECT_THAT(browser.text("#why-answer"),
              AllOf(HasSubstr("shadowed WEB-INF/lib/events-2.0.jar"), HasSubstr("library.jar")));
  browser.screenshot("console");
  browser.emulate("Emulation.setEmulatedMedia",
                  {{"features", boost::json::array{boost::json::object{
                                    {"name", "prefers-color-scheme"}, {"value", "dark"}}}}});
  browser.emulate("Emulation.setDeviceMetricsOverride",
                  {{"width", 420}, {"height", 1800}, {"deviceScaleFactor", 1}, {"mobile", false}});
  browser.screenshot("console-narrow-dark");
  EXPECT_EQ(browser.run("return document.documentElement.scrollWidth <= innerWidth"), true);
}

TEST_F(Console, ShowsAnAppsTextOnlyAsText) {
  const std::string markup = "<img src=x onerror=alert(1)>";
  const std::string name = "%3Cimg%20src=x%20onerror=alert(1)%3E";
  server.deploy(name, probe_war("1")
                          .lib(markup + ".jar", Jar().file("a/B.class", "one"))
                          .lib("b.jar", Jar().file("a/B.class", "another")));
  server.try_deploy(
      name, War().web_xml("<listener><listener-class>&lt;img&gt;</listener-class></listener>"));
  sign_in();
  browser.press("/" + markup + kEnter);
  for (const char* part : {"#apps th[scope=row]", "#apps .error", "#timeline", "#findings",
                           "#loaders", "#why-answer"}) {
    browser.comes_to_show(part, markup);
  }
  push("Reload " + markup);
  browser.comes_to_show("#notice", markup + ": generation 3 serves");
  EXPECT_EQ(browser.run("return document.images.length"), 1);
}

TEST_F(Console, SaysWhenTheServerIsGone) {
  sign_in();
  server.stop();
  browser.comes_to_show("#connection", "The server does not answer.");
  browser.open("about:blank");
  EXPECT_THAT(browser.complaints(), HasSubstr("ERR_CONNECTION"));
}

}  // namespace
}  // namespace cattery::test
