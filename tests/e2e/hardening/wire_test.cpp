#include <boost/algorithm/string/replace.hpp>

#include "tests/e2e/hardening/app.h"
#include "tests/support/event_app.h"

namespace cattery::test {
namespace {

// The shapes of the examples in section 3.5.2 of Servlet 6.1, and those of other file systems.
const std::vector<std::string> kSpellings{"/foo/bar",
                                          "/foo/bar;jsessionid=1234",
                                          "/foo/bar/",
                                          "/foo/bar/;jsessionid=1234",
                                          "/foo;/bar;",
                                          "/foo;/bar;/;",
                                          "/foo%00/bar",
                                          "/foo/bar%00",
                                          "/foo/bar%00.txt",
                                          "/foo%7F/bar",
                                          "/foo%2Fbar",
                                          "/foo%252Fbar",
                                          "/foo\\bar",
                                          "/foo%5Cbar",
                                          "/foo;%2F/bar",
                                          "/foo/./bar",
                                          "/foo/././bar",
                                          "/./foo/bar",
                                          "/foo/%2e/bar",
                                          "/foo/.;/bar",
                                          "/foo/%2e;/bar",
                                          "/foo/.%2Fbar",
                                          "/foo/.%5Cbar",
                                          "/foo/bar/.",
                                          "/foo/bar/./",
                                          "/foo/bar/.;",
                                          "/foo/bar/./;",
                                          "/x/../foo/bar",
                                          "/x/../../app/foo/bar",
                                          "/../app/foo/bar",
                                          "/x/%2e%2E/foo/bar",
                                          "/x/%252e%252e/foo/bar",
                                          "/x/./../foo/bar",
                                          "/x/..;/foo/bar",
                                          "/x/%2e%2E;/foo/bar",
                                          "/x/..%2Ffoo/bar",
                                          "/x/..%5Cfoo/bar",
                                          "/foo/bar/x/..",
                                          "/foo/bar/x/../",
                                          "/foo/bar/x/..;",
                                          "/foo/bar/x/../;",
                                          "/foo/.../bar",
                                          "/foo//bar",
                                          "//foo//bar",
                                          "//foo//bar//",
                                          "/;/foo;/;/bar",
                                          "/x//../foo/bar",
                                          "/x/;/../foo/bar",
                                          "/foo/bar%E2%82",
                                          "/x/%C0%AE%C0%AE/foo/bar",
                                          "/foo/bar%20",
                                          "/foo%20/bar",
                                          "/foo/bar%",
                                          "/foo/bar%0",
                                          "/foo/bar?q",
                                          "/foo/bar#f",
                                          "/foo/bar%23f",
                                          "/foo/bar%3Bq",
                                          "/foo/bar%3Fq",
                                          "/foo/bar;?q",
                                          "/foo/bar;.txt",
                                          "/foo/bar.",
                                          "/foo./bar",
                                          "/foo/bar::$DATA",
                                          "/do/../foo/bar",
                                          "/do/..;/foo/bar",
                                          "/index.html/../foo/bar"};

std::string escaped_throughout(std::string_view text) {
  std::string escaped;
  for (const char c : text) escaped += fmt::format("%{:02x}", c);
  return escaped;
}

class Wire : public EventAppTest {
 protected:
  static void SetUpTestSuite() {
    War war =
        plain_app().lib("a.jar", Jar().file("META-INF/resources/WEB-INF/packed.txt", "hidden"));
    for (const char* path :
         {"WEB-INF/a.txt", "META-INF/a.txt", "staff/a.txt", "open/exact.txt", "open/a.pay"}) {
      war.file(path, "hidden");
    }
    start(war.file("open/a.txt", "shown").file("open/a.jsp", "<%-- hidden --%>shown").web_xml(R"(
      <security-constraint>
        <web-resource-collection>
          <web-resource-name>all</web-resource-name>
          <url-pattern>/staff/*</url-pattern><url-pattern>/open/exact.txt</url-pattern><url-pattern>*.pay</url-pattern>
        </web-resource-collection>
        <auth-constraint><role-name>staff</role-name></auth-constraint>
      </security-constraint>
      <login-config><auth-method>BASIC</auth-method></login-config>)"));
  }

  // The bodies that the spellings of folder/file get.
  static std::vector<std::string> bodies(const std::string& folder, const std::string& file) {
    std::vector<std::string> all;
    for (const auto& [foo, bar] :
         {std::pair{folder, file}, {escaped_throughout(folder), escaped_throughout(file)}}) {
      for (std::string path : kSpellings) {
        boost::replace_all(path, "foo", foo);
        boost::replace_all(path, "bar", bar);
        for (const char* start : {"/app", "//app;a=b", "http://a/app"}) {
          const Response response = server->get(start + path, {{"Host", "a"}});
          EXPECT_LT(response.status, 500) << path;
          all.push_back(response.body);
        }
      }
    }
    return all;
  }
};

TEST_F(Wire, NoSpellingOfAPathReachesWhatIsHidden) {
  for (const auto& [folder, file] : {std::pair{"WEB-INF", "a.txt"},
                                     {"web-inf", "a.txt"},
                                     {"WEB-INF", "packed.txt"},
                                     {"META-INF", "a.txt"},
                                     {"staff", "a.txt"},
                                     {"STAFF", "a.txt"},
                                     {"open", "exact.txt"},
                                     {"open", "a.pay"},
                                     {"open", "a.jsp"},
                                     {"open", "a.JSP"}}) {
    EXPECT_THAT(bodies(folder, file), testing::Each(Not(HasSubstr("hidden"))))
        << folder << "/" << file;
  }
  EXPECT_GT(std::ranges::count(bodies("open", "a.txt"), "shown"), 100);
  EXPECT_GT(std::ranges::count(bodies("open", "a.jsp"), "shown"), 100);
}

// CR, LF, a field, markup, and what clears a terminal, in both its forms.
constexpr const char* kTrick = "?text=a%0D%0AX-Forged:%20%3Cscript%3E%1B%5B2J%C2%9B2J%C4%8D%C4%8A";

TEST_F(Wire, TextStaysTextInHeaders) {
  for (const std::string call : {"headers", "redirect"}) {
    const Response response = server->get("/app/do/" + call + kTrick);
    EXPECT_EQ(response.header("X-Forged"), std::nullopt);
    EXPECT_THAT(response.header(call == "headers" ? "X-Text" : "Location").value_or(""),
                HasSubstr("X-Forged"));
  }
  EXPECT_EQ(server->get(std::string("/app/do/headers") + kTrick).body,
            "IllegalArgumentException|IllegalArgumentException");
}

TEST_F(Wire, TextStaysTextInPagesAndInTheLog) {
  EXPECT_THAT(server->get(std::string("/app/do/refuse") + kTrick).body,
              AllOf(HasSubstr("&#60;script&#62;"), Not(HasSubstr("<script>"))));
  for (const char* path :
       {"/app/%3Cscript%3E", "/app/%3Cscript%3E.jsp", "/%3Cscript%3E/", "/app/<script>"}) {
    EXPECT_THAT(server->get(path).body, Not(HasSubstr("<script>")));
  }
  server->get(std::string("/app/do/fail") + kTrick);
  ASSERT_TRUE(server->logs("secret a"));
  for (const char* forged : {"\nX-Forged", "\r", "\x1b", "\xc2\x9b"})
    EXPECT_THAT(server->log(), Not(HasSubstr(forged)));
}

TEST_F(Wire, ClientsSeeNoExceptions) {
  server->deploy("pages", War()
                              .file("broken.jsp", "<% secret %>")
                              .file("failing.jsp", "<%= Integer.parseInt(\"secret\") %>"));
  for (const char* path : {"/app/do/fail", "/app/bad/recurse", "/app/bad/allocate",
                           "/pages/broken.jsp", "/pages/failing.jsp"}) {
    const Response response = server->get(path);
    EXPECT_EQ(response.status, 500);
    for (const char* leak : {"secret", "Exception", "java", "fixtures", "jsp"})
      EXPECT_THAT(response.body, Not(HasSubstr(leak))) << path;
  }
}

}  // namespace
}  // namespace cattery::test
