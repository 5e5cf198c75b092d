#include "tests/e2e/catalina/catalina.h"

namespace cattery::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kDefault = "org.apache.catalina.servlets.DefaultServlet";

TEST_F(Catalina, TheDefaultServletServesFilesUnderAnyName) {
  deploy(servlet("default", kDefault, "/", {{"debug", "0"}, {"listings", "false"}}) +
         servlet("files", kDefault, "/docs/*"));
  EXPECT_EQ(get("/site.css").body, "plain");
  EXPECT_EQ(get("/docs/zoo/cat.txt", {{"Range", "bytes=1-"}}).body, "at");
  EXPECT_EQ(server->request("HEAD", "/a/docs/zoo/cat.txt").header("Content-Length"), "3");
  EXPECT_EQ(server->request("POST", "/a/docs/zoo/cat.txt").body, "cat");
  EXPECT_EQ(server->request("PUT", "/a/docs/zoo/cat.txt").status, 405);
  EXPECT_EQ(get("/docs/").status, 404);
  EXPECT_EQ(get("/docs/page.jsp").status, 404);
}

TEST_F(Catalina, TheDefaultServletListsFolders) {
  for (const char* type : {kDefault, ""}) {
    deploy(servlet(
        "default", type, "",
        {{"listings", "true"}, {"readmeFile", "README"}, {"sortDirectoriesFirst", "true"}}));
    EXPECT_THAT(
        get("/docs/").body,
        AllOf(HasSubstr(R"(<a href="%3Cb%3E%20%C3%A9%26.txt">&lt;b&gt; é&amp;.txt</a><td>3)"),
              ContainsRegex("zoo/.*page.jsp"), HasSubstr("<i>read me</i>")));
    EXPECT_THAT(get("/").body, AllOf(HasSubstr("site.css"), Not(HasSubstr("WEB-INF"))));
    EXPECT_EQ(get("/WEB-INF/").status, 404);
    EXPECT_EQ(get("/absent/").status, 404);
    for (const char* method : {"PUT", "DELETE"}) {
      EXPECT_GE(server->request(method, "/a/docs/").status, 400) << method;
    }
  }
}

TEST_F(Catalina, TheDefaultServletSendsCompressedCopies) {
  deploy(servlet("default", kDefault, "", {{"precompressed", "true"}}));
  const Response gzip = get("/site.css", {{"Accept-Encoding", "br;q=0.5, gzip"}});
  EXPECT_EQ(gzip.body, "gzipped");
  EXPECT_EQ(gzip.header("Content-Encoding"), "gzip");
  EXPECT_EQ(gzip.header("Content-Type"), "text/css");
  EXPECT_EQ(get("/site.css", {{"Accept-Encoding", "gzip, br"}}).body, "brotli");
  const Response plain = get("/site.css", {{"Accept-Encoding", "gzip;q=0"}});
  EXPECT_EQ(plain.body, "plain");
  EXPECT_EQ(plain.header("Vary"), "Accept-Encoding");
}

TEST_F(Catalina, TheDefaultServletHonoursOrNamesEachParameter) {
  deploy(servlet("default", kDefault, "",
                 {{"directoryRedirectStatusCode", "308"},
                  {"allowPostAsGet", "false"},
                  {"fileEncoding", "ISO-8859-1"},
                  {"localXsltFile", "list.xsl"}}));
  EXPECT_EQ(get("/docs").status, 308);
  EXPECT_EQ(server->request("POST", "/a/site.css").status, 405);
  EXPECT_EQ(get("/echo?include").body, "é");
  EXPECT_TRUE(server->logs("Servlet default ignores its init parameter localXsltFile"));

  EXPECT_THAT(refusal_of(servlet("dav", kDefault, "/dav/*", {{"readonly", "false"}})),
              AllOf(HasSubstr("readonly of the servlet dav"), HasSubstr("never writes")));
  EXPECT_THAT(refusal_of(servlet("default", "", "", {{"listings", "yes"}})),
              HasSubstr("write true or false"));
}

TEST_F(Catalina, TheDefaultServletCanBeExtended) {
  deploy(servlet("themed", "fixtures.catalina.Themed", "/theme/*"));
  const Response response = get("/theme/site.css");
  EXPECT_EQ(response.body, "dark");
  EXPECT_EQ(response.header("Theme"), "dark");
}

TEST_F(Catalina, AnErrorsStatusOpensNoPrivateFileToAClient) {
  deploy(servlet("themed", "fixtures.catalina.Themed", "/theme/*"));
  const Response gone = get("/theme/site.css?gone", {{"Range", "bytes=1-"}});
  EXPECT_EQ(gone.status, 410);
  EXPECT_EQ(gone.body, "dark");
  EXPECT_EQ(get("/theme/web.xml?folder=/WEB-INF").status, 404);
  EXPECT_EQ(get("/theme/web.xml?folder=/WEB-INF&gone").status, 404);
}

}  // namespace
}  // namespace cattery::test
