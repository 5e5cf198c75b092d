#include "server/mapping/mapper.h"

#include <gmock/gmock.h>

#include "tests/server/mapping/two_trees.h"

namespace cattery::mapping {
namespace {

using ::testing::ElementsAre;

class MapperTest : public TwoTrees {
 protected:
  // The servlets are numbered from 1, after the default one.
  void map(std::initializer_list<const char*> patterns) {
    for (const char* pattern : patterns) {
      mappings_.servlets.push_back({pattern, static_cast<int>(mappings_.servlets.size()) + 1});
    }
  }

  // "servlet kind [servlet path][path info]"
  std::string route(const std::string& path, Dispatcher dispatcher = Dispatcher::request) const {
    const Mapper mapper(mappings_, root());
    const Match match = mapper.match(path, dispatcher);
    if (match.outcome == Match::Outcome::add_slash) return "add slash";
    if (match.outcome == Match::Outcome::hidden) return "hidden";
    EXPECT_EQ(match.pattern, match.servlet - 1);
    const char* kinds[] = {" root [", " default [", " exact [", " extension [", " path ["};
    const std::string whole = path + std::string(match.welcome);
    return std::to_string(match.servlet) + kinds[static_cast<int>(match.kind)] +
           whole.substr(0, match.servlet_path_size) + "][" + whole.substr(match.servlet_path_size) +
           "]";
  }

  std::vector<int> chain(std::string_view path, Dispatcher dispatcher = Dispatcher::request) const {
    return Mapper(mappings_, root()).match(path, dispatcher).filters;
  }

  Mappings mappings_;
};

TEST_F(MapperTest, FollowsTheExamplesOfTheSpecification) {
  map({"/foo/bar/*", "/baz/*", "/catalog", "*.bop"});
  EXPECT_EQ(route("/foo/bar/index.html"), "1 path [/foo/bar][/index.html]");
  EXPECT_EQ(route("/foo/bar/index.bop"), "1 path [/foo/bar][/index.bop]");
  EXPECT_EQ(route("/baz"), "2 path [/baz][]");
  EXPECT_EQ(route("/baz/index.html"), "2 path [/baz][/index.html]");
  EXPECT_EQ(route("/catalog"), "3 exact [/catalog][]");
  EXPECT_EQ(route("/catalog/index.html"), "0 default [/catalog/index.html][]");
  EXPECT_EQ(route("/catalog/racecar.bop"), "4 extension [/catalog/racecar.bop][]");
  EXPECT_EQ(route("/index.bop"), "4 extension [/index.bop][]");
}

TEST_F(MapperTest, MatchesWholeSegmentsAndTheLongestPrefix) {
  map({"/a/*", "/a/b/*", "/a/b", "*.do", "/"});
  EXPECT_EQ(route("/a/b"), "3 exact [/a/b][]");
  EXPECT_EQ(route("/a/b/"), "2 path [/a/b][/]");
  EXPECT_EQ(route("/a/bc/d/e"), "1 path [/a][/bc/d/e]");
  for (const std::string path : {"/ab", "/A/b", "/x.do/y", "/x.DO", "/do"}) {
    EXPECT_EQ(route(path), "5 default [" + path + "][]");
  }
}

TEST_F(MapperTest, TellsTheContextRootFromTheContextPath) {
  EXPECT_EQ(route(""), "add slash");
  EXPECT_EQ(route("", Dispatcher::forward), "0 default [][]");
  map({""});
  EXPECT_EQ(route("/"), "1 root [][/]");
  EXPECT_EQ(route(""), "add slash");
  map({"/*"});
  EXPECT_EQ(route(""), "2 path [][]");
  EXPECT_EQ(route("/"), "1 root [][/]");
  EXPECT_EQ(route("/x/y"), "2 path [][/x/y]");
}

TEST_F(MapperTest, HidesPrivatePathsFromClientsOnly) {
  mappings_.welcome_files = {"WEB-INF/index.html"};
  EXPECT_EQ(route("/"), "hidden");
  map({"/*"});
  EXPECT_EQ(route("/web-inf/web.xml"), "hidden");
  EXPECT_EQ(route("/WEB-INF/view", Dispatcher::forward), "1 path [][/WEB-INF/view]");
}

TEST_F(MapperTest, RunsAPrivatePageOnlyAsTheWelcomeFileOfAPublicFolder) {
  mappings_.welcome_files = {"/WEB-INF/index.html", "index.html"};
  mappings_.page_servlet = 1;
  map({"*.html"});
  EXPECT_EQ(route("/"), "1 extension [/WEB-INF/index.html][]");
  EXPECT_EQ(route("/WEB-INF/"), "hidden");
  EXPECT_EQ(route("/WEB-INF/index.html"), "hidden");
}

TEST_F(MapperTest, PrefersAWelcomeFileThatIsThere) {
  mappings_.welcome_files = {"../both.txt", "more", "start.do", "/index.html", "home"};
  EXPECT_EQ(route("/docs/"), "0 default [/docs/index.html][]");
  EXPECT_EQ(route("/docs"), "0 default [/docs][]");
  EXPECT_EQ(route("/"), "0 default [/][]");
  map({"*.do", "/home", "/shop/home/*"});
  EXPECT_EQ(route("/docs/"), "0 default [/docs/index.html][]");
  EXPECT_EQ(route("/"), "2 exact [/home][]");
  EXPECT_EQ(route("/shop/"), "3 path [/shop/home][]");
  EXPECT_EQ(route("/other/"), "1 extension [/other/start.do][]");
  map({"*.html"});
  EXPECT_EQ(route("/docs/"), "4 extension [/docs/index.html][]");
}

TEST_F(MapperTest, GivesThePageServletOnlyWelcomeFilesThatAreThere) {
  mappings_.welcome_files = {"absent.jsp", "page.jsp"};
  mappings_.page_servlet = 1;
  map({"*.jsp"});
  EXPECT_EQ(route("/"), "1 extension [/page.jsp][]");
  EXPECT_EQ(route("/docs/"), "0 default [/docs/][]");
}

TEST_F(MapperTest, GivesThePageServletTheWholePathOfAPrefix) {
  mappings_.welcome_files = {"absent.html", "index.html"};
  mappings_.page_servlet = 1;
  map({"/docs/*"});
  EXPECT_EQ(route("/docs/a.txt"), "1 path [/docs/a.txt][]");
  EXPECT_EQ(route("/docs/"), "1 path [/docs/index.html][]");
  EXPECT_EQ(route("/docs/more/"), "0 default [/docs/more/][]");
}

TEST_F(MapperTest, ChainsFiltersByPatternThenByName) {
  map({"/a/*"});
  mappings_.filters = {{.filter = 0, .servlets = {1}},
                       {.filter = 1, .url_patterns = {"*.txt", "/a/*"}},
                       {.filter = 2, .servlets = {kEveryServlet}},
                       {.filter = 3, .url_patterns = {"/*"}, .servlets = {1}},
                       {.filter = 4, .url_patterns = {"/ab"}},
                       {.filter = 5, .url_patterns = {"/"}},
                       {.filter = 6, .url_patterns = {""}}};
  EXPECT_THAT(chain("/a/b.txt"), ElementsAre(1, 3, 0, 2));
  EXPECT_THAT(chain("/a"), ElementsAre(1, 3, 0, 2));
  EXPECT_THAT(chain("/ab"), ElementsAre(3, 4, 2));
  EXPECT_THAT(chain("/b.txt/c"), ElementsAre(3, 2));
  EXPECT_THAT(chain("/"), ElementsAre(3, 5, 6, 2));
}

TEST_F(MapperTest, ChoosesFiltersByDispatcher) {
  const unsigned both = bit(Dispatcher::forward) | bit(Dispatcher::error);
  mappings_.filters = {{.filter = 0, .url_patterns = {"/*"}},
                       {.filter = 1, .dispatchers = both, .url_patterns = {"/*"}},
                       {.filter = 2, .dispatchers = both, .servlets = {0}}};
  EXPECT_THAT(chain("/a"), ElementsAre(0));
  EXPECT_THAT(chain("/a", Dispatcher::error), ElementsAre(1, 2));
  EXPECT_THAT(chain("/a", Dispatcher::include), ElementsAre());
  EXPECT_THAT(Mapper(mappings_, root()).named_filters(0, Dispatcher::forward), ElementsAre(2));
}

TEST_F(MapperTest, FiltersAWelcomeFileByItsOwnPath) {
  mappings_.welcome_files = {"./index.html"};
  mappings_.filters = {{.filter = 7, .url_patterns = {"/docs/index.html"}}};
  EXPECT_THAT(chain("/docs/"), ElementsAre(7));
}

}  // namespace
}  // namespace cattery::mapping
