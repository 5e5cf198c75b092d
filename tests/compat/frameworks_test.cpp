#include <boost/json/parse.hpp>

#include "tests/compat/real_app.h"
#include "tests/support/websocket.h"

// The apps of tests/apps.
namespace cattery::test {
namespace {

using testing::HasSubstr;

void keep_a_journal(const std::string& war) {
  RealApp app(war, "journal");
  app.start({std::string("journal.password=") + kPassword});
  app.deploy();

  Browser browser(app.server);
  browser.open("/journal/notes", {{"Accept", "text/html"}});
  browser.submit({{"username", kUser}, {"password", "wrong"}});
  EXPECT_EQ(browser.target(), "/journal/login?error");
  browser.submit({{"username", kUser}, {"password", kPassword}});
  browser.submit({{"text", "<crème> 🐈"}});
  EXPECT_THAT(browser.text(), HasSubstr("clerk wrote <crème> 🐈"));
  EXPECT_EQ(browser.submit({{"text", "forged"}, {"_csrf", "stale"}}).status, 403);

  EXPECT_NE(WebSocket(app.server.port(), "/journal/count").handshake().status, 101);
  WebSocket socket(app.server.port(), "/journal/count", browser.credentials());
  ASSERT_EQ(socket.handshake().status, 101);
  socket.send_text("notes=");
  EXPECT_EQ(socket.receive_text(), "clerk: notes=1");

  app.expect_to_unload("journal.Note");
  EXPECT_EQ(socket.receive_close(), 1001);
}

TEST(SpringBoot, Four) { keep_a_journal("journal-boot4"); }

TEST(SpringBoot, Three) { keep_a_journal("journal-boot3"); }

TEST(SpringBoot, Two) { keep_a_journal("journal-boot2"); }

TEST(Jersey, TakesAnOrderFromAUserOfTheServer) {
  RealApp app("jersey", "orders");
  app.start({}, "staff");
  app.deploy();

  Browser browser(app.server);
  EXPECT_EQ(browser.open("/orders/api/orders/1").status, 401);
  browser.log_in_with_basic(kUser, kPassword);
  const Response created =
      browser.post("/orders/api/orders", "application/x-www-form-urlencoded", "item=cr%C3%A8me");
  ASSERT_EQ(created.status, 201);
  EXPECT_EQ(browser.open(created.header("Location").value()).json(),
            boost::json::parse(R"({"item": "crème", "by": "clerk"})"));
  EXPECT_EQ(app.server.request("DELETE", "/orders/api/orders", browser.credentials()).status, 403);

  app.expect_to_unload("orders.Orders");
}

TEST(Wicket, KeepsAStatefulPage) {
  RealApp app("wicket", "guestbook");
  app.start();
  app.deploy();

  Browser browser(app.server);
  browser.open("/guestbook/");
  browser.submit({{"user", ""}});
  EXPECT_THAT(browser.text(), HasSubstr("'user' is required"));
  const std::string anonymous = browser.cookies();
  browser.submit({{"user", kUser}});
  EXPECT_NE(browser.cookies(), anonymous);
  browser.submit({{"text", "<crème>"}});
  browser.submit({{"text", "more"}});
  EXPECT_THAT(browser.text(), HasSubstr("clerk wrote <crème>; clerk wrote more"));
  EXPECT_EQ(browser.open(browser.find("//link/@href")).status, 200);

  app.expect_to_unload("guestbook.Book");
}

}  // namespace
}  // namespace cattery::test
