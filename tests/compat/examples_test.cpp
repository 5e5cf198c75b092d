#include <fmt/core.h>

#include "tests/compat/real_app.h"
#include "tests/support/websocket.h"

// The examples that ship with Tomcat. Each expected text is one that Tomcat answers with.
namespace cattery::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::StartsWith;

class Examples : public testing::Test {
 protected:
  void SetUp() override {
    if (app_) return;
    auto app = std::make_unique<RealApp>("examples", "examples");
    app->start({}, "role1");
    app->deploy();
    app_ = std::move(app);
  }
  static void TearDownTestSuite() {
    if (app_) app_->expect_to_unload("listeners.ContextListener");
    app_.reset();
  }

  static Browser visit(const std::string& path) {
    Browser browser(app_->server);
    browser.open("/examples/" + path, {{"Accept-Language", "en"}, {"User-Agent", "a <test>"}});
    return browser;
  }
  static Connection ask(const std::string& path) {
    Connection connection = app_->server.connect();
    connection.send(fmt::format("GET /examples/{} HTTP/1.1\r\nHost: localhost\r\n\r\n", path));
    return connection;
  }
  static WebSocket open_socket(const std::string& name) {
    return {app_->server.port(), "/examples/websocket/" + name};
  }

  static inline std::unique_ptr<RealApp> app_;
};

TEST_F(Examples, PagesSayWhatTheyDoOnTomcat) {
  for (const auto& [path, text] : std::initializer_list<std::pair<const char*, const char*>>{
           {"", "Apache Tomcat Examples"},
           {"websocket/", "Apache Tomcat WebSocket Examples"},
           {"servlets/servlet/HelloWorldExample", "Hello World!"},
           {"servlets/servlet/RequestInfoExample/a/b", "Path Info: /a/b Remote Address: 127.0.0.1"},
           {"servlets/servlet/RequestHeaderExample", "a <test>"},
           {"CompressionTest", "Compression Filter Test Servlet"},
           {"servletToJsp", "I have been invoked by servletToJsp Servlet."},
           {"jsp/async/index.jsp", "Stock ticker"},
           {"jsp/checkbox/checkresult.jsp?fruit=apples&fruit=melons", "beans) are apples melons"},
           {"jsp/colors/colrs.jsp?color1=black&color2=cyan&action=Submit", "CONGRATULATIONS!!"},
           {"jsp/dates/date.jsp", "era: is 1"},
           {"jsp/error/err.jsp?name=integra", "Yes!!! Acura is my favorite car."},
           {"jsp/error/err.jsp?name=audi", "tells me you made a wrong choice."},
           {"jsp/forward/forward.jsp", "VM Memory usage"},
           {"jsp/jsp2/el/basic-arithmetic.jsp", "${3 div 4} 0.75 ${3/0} Infinity"},
           {"jsp/jsp2/el/basic-comparisons.jsp", "${'hip' > 'hit'} false ${'4' > 3} true"},
           {"jsp/jsp2/el/composite.jsp", "000${1}${7} Long 17"},
           {"jsp/jsp2/el/functions.jsp?foo=cattery", "yrettac"},
           {"jsp/jsp2/el/implicit-objects.jsp?foo=bar", "${param.foo} bar"},
           {"jsp/jsp2/jspattribute/jspattribute.jsp", "Setting foo.bar... Result: Hello, world!"},
           {"jsp/jsp2/jspattribute/shuffle.jsp", "@"},
           {"jsp/jsp2/jspx/basic.jspx", "here's some dynamic content:"},
           {"jsp/jsp2/jspx/textRotate.jspx?name=Cat", "Cat Cat Cat"},
           {"jsp/jsp2/misc/config.jsp", "This banner included with <include-coda>"},
           {"jsp/jsp2/misc/dynamicattrs.jsp", "dogName = Scruffy catName = Fluffy"},
           {"jsp/jsp2/simpletag/book.jsp", "THE LORD OF THE RINGS"},
           {"jsp/jsp2/simpletag/hello.jsp", "Result: Hello, world!"},
           {"jsp/jsp2/simpletag/repeat.jsp", "Invocation 4 of 5 Invocation 5 of 5"},
           {"jsp/jsp2/tagfiles/hello.jsp", "Result: Hello, world!"},
           {"jsp/jsp2/tagfiles/panel.jsp", "Inner A panel in a panel."},
           {"jsp/jsp2/tagfiles/products.jsp", "Light Bulbs @ $2.32 ea. (was: $2.98)"},
           {"jsp/jsptoserv/jsptoservlet.jsp", "I have been invoked by servletToJsp Servlet."},
           {"jsp/simpletag/foo.jsp", "98.5 92.3 107.7"},
           {"jsp/snp/snoop.jsp", "Servlet path: /jsp/snp/snoop.jsp Path info: null"},
           {"jsp/tagplugin/choose.jsp", "# 2: Huh? # 3: Three!"},
           {"jsp/tagplugin/foreach.jsp", "One Two Three Four"},
           {"jsp/tagplugin/if.jsp", "(1==1) is: true"},
           {"jsp/xml/xml.jsp", "8 , 9 , 10"},
       }) {
    const Browser browser = visit(path);
    EXPECT_THAT(browser.text(), HasSubstr(text)) << path;
    EXPECT_EQ(browser.page().status, std::string(path).ends_with("audi") ? 500 : 200) << path;
  }
  EXPECT_THAT(visit("jsp/include/include.jsp").text(),
              ContainsRegex("time: [0-9]+ .* another JSP: [0-9]+ :-"));
}

TEST_F(Examples, ItsDescriptorsSetHeadersAndCookies) {
  const Response page = visit("servlets/servlet/SessionExample").page();
  EXPECT_EQ(page.header("X-Frame-Options"), "DENY");
  EXPECT_THAT(page.header("Set-Cookie").value_or(""), HasSubstr("SameSite=Strict"));
}

TEST_F(Examples, FormsAreReadBack) {
  Browser browser = visit("servlets/servlet/RequestParamExample");
  browser.submit({{"firstname", "<crème>"}, {"lastname", "🐈"}});
  EXPECT_THAT(browser.text(), AllOf(HasSubstr("= <crème>"), HasSubstr("= 🐈")));

  browser.open("CookieExample");
  browser.submit({{"cookiename", "kind"}, {"cookievalue", "oat"}});
  browser.open("CookieExample");
  EXPECT_THAT(browser.text(), ContainsRegex("Cookie Name: kind.*Cookie Value: oat"));

  browser.open("SessionExample");
  browser.submit({{"dataname", "tea"}, {"datavalue", "green"}});
  browser.open("SessionExample");
  EXPECT_THAT(browser.text(), HasSubstr("tea = green"));
}

TEST_F(Examples, BeansLiveInTheSession) {
  Browser browser = visit("jsp/sessions/shopping.jsp");
  browser.submit({{"itemId", "1"}, {"submit", "add"}});
  browser.submit({{"itemId", "3"}, {"submit", "add"}});
  EXPECT_THAT(browser.text(), ContainsRegex("in your cart: (X-files movie NIN CD|NIN CD X-files)"));

  browser.open("../num/numguess.jsp");
  browser.submit({{"guess", "101"}});
  browser.submit({{"guess", "0"}});
  EXPECT_THAT(browser.text(), HasSubstr("Try higher. You have made 2 guesses."));
}

TEST_F(Examples, TheProtectedPageNeedsALogin) {
  Browser browser = visit("jsp/security/protected/index.jsp");
  browser.submit({{"j_username", kUser}, {"j_password", "wrong"}});
  EXPECT_THAT(browser.text(), HasSubstr("Invalid user name and/or password"));
  browser.open("index.jsp");
  browser.submit({{"j_username", kUser}, {"j_password", kPassword}});
  EXPECT_THAT(browser.text(), AllOf(HasSubstr("logged in as remote user clerk"),
                                    HasSubstr("The principal contains the following attributes")));
  browser.submit({{"role", "role1"}});
  EXPECT_THAT(browser.text(), HasSubstr("You have been granted role role1"));
  browser.submit({{"role", "tomcat"}});
  EXPECT_THAT(browser.text(), HasSubstr("You have not been granted role tomcat"));
  browser.open("index.jsp?logoff=true");
  EXPECT_EQ(browser.find("count(//input[@name='j_password'])"), "1");
}

TEST_F(Examples, AsyncServletsAnswerLater) {
  std::vector<Connection> waiting;
  for (const char* name : {"async0", "async1", "async2", "async3"}) {
    waiting.push_back(ask(std::string("async/") + name));
  }
  EXPECT_THAT(waiting[0].receive().body, StartsWith("Async dispatch worked"));
  EXPECT_THAT(waiting[1].receive().body, AllOf(HasSubstr("async1.jsp"), HasSubstr("is ASYNC")));
  EXPECT_THAT(waiting[2].receive().body, StartsWith("Output from background thread"));
  EXPECT_THAT(waiting[3].receive().body, AllOf(HasSubstr("async3.jsp"), HasSubstr("is ASYNC")));
}

TEST_F(Examples, TheStockTickerStreams) {
  Connection ticker = ask("async/stockticker");
  EXPECT_THAT(ticker.receive_until("STOCK#"), StartsWith("HTTP/1.1 200"));
  EXPECT_THAT(ticker.receive_until("STOCK#"), ContainsRegex("[A-Z]+#[0-9.]+#"));
}

TEST_F(Examples, NonBlockingServletsReadAndWriteItAll) {
  EXPECT_EQ(app_->server
                .request("POST", "/examples/servlets/nonblocking/bytecounter", {},
                         std::string(1'000'000, 'a'))
                .body,
            "Total bytes written = [1000000]");
  std::string numbers;
  for (int number = 1; number <= 10'000; ++number) numbers += fmt::format("{:020}\n", number);
  EXPECT_TRUE(visit("servlets/nonblocking/numberwriter").page().body == numbers);
}

TEST_F(Examples, TrailersFollowTheBody) {
  Connection connection = ask("servlets/trailers/response");
  EXPECT_THAT(connection.receive_until("\r\n0\r\n"), HasSubstr("should include trailer fields"));
  EXPECT_THAT(connection.receive_until("\r\n\r\n"),
              AllOf(HasSubstr("x-trailer-1: Trailer value one"),
                    HasSubstr("x-trailer-2: Trailer value two")));
}

TEST_F(Examples, SocketsEcho) {
  for (const char* name : {"echoProgrammatic", "echoAnnotation", "echoStreamAnnotation"}) {
    SCOPED_TRACE(name);
    WebSocket socket = open_socket(name);
    socket.send_text("crème 🐈");
    EXPECT_EQ(socket.receive_text(), "crème 🐈");
    socket.send({Frame::binary, "\xff\x01"});
    EXPECT_EQ(socket.receive().payload, "\xff\x01");
    socket.send_close(1000);
    EXPECT_EQ(socket.receive_close(), 1000);
  }
}

TEST_F(Examples, GuestsChat) {
  WebSocket first = open_socket("chat");
  EXPECT_EQ(first.receive_text(), "* Guest0 has joined.");
  WebSocket second = open_socket("chat");
  EXPECT_EQ(first.receive_text(), "* Guest1 has joined.");
  second.send_text("<hello>");
  EXPECT_EQ(first.receive_text(), "Guest1: &lt;hello&gt;");
  second.send_close(1000);
  EXPECT_EQ(first.receive_text(), "* Guest1 has disconnected.");
}

TEST_F(Examples, ASnakeMoves) {
  WebSocket socket = open_socket("snake");
  const auto next = [&](std::string_view type) {
    std::string message;
    while (message.find(type) == std::string::npos) message = socket.receive_text();
    return message;
  };
  EXPECT_THAT(next("join"), HasSubstr("color"));
  const std::string resting = next("update");
  socket.send_text("north");
  EXPECT_TRUE(eventually([&] { return next("update") != resting; }));
}

TEST_F(Examples, TheDrawboardSendsItsPictureAndEachStroke) {
  WebSocket socket = open_socket("drawboard");
  EXPECT_EQ(socket.receive_text(), "21");
  EXPECT_THAT(socket.receive().payload, StartsWith("\x89PNG"));
  socket.send_text("17|2,0,0,0,255,3.0,1.0,2.0,30.0,40.0");
  EXPECT_EQ(socket.receive_text(), "17,2,0,0,0,255,3.0,1.0,2.0,30.0,40.0");
}

}  // namespace
}  // namespace cattery::test
