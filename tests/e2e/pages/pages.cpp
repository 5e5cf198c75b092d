#include "tests/e2e/pages/pages.h"

#include <fmt/core.h>

#include <boost/json/serialize.hpp>

namespace cattery::test {
namespace {

class SharedServer : public testing::Environment {
 public:
  void TearDown() override { server.reset(); }

  std::unique_ptr<Server> server;
};

auto* const shared = static_cast<SharedServer*>(AddGlobalTestEnvironment(new SharedServer));

}  // namespace

std::string tld(std::string_view uri, std::string_view more) {
  return fmt::format(R"(<taglib xmlns="https://jakarta.ee/xml/ns/jakartaee" version="3.0">
    <tlib-version>1.0</tlib-version><short-name>t</short-name><uri>{}</uri>{}
    <tag><name>box</name><tag-class>fixtures.pages.Tags$Box</tag-class>
      <body-content>JSP</body-content></tag>
    <tag><name>life</name><tag-class>fixtures.pages.Tags$Life</tag-class>
      <body-content>empty</body-content></tag>
    <function><name>shout</name><function-class>fixtures.pages.Cat</function-class>
      <function-signature>java.lang.String shout(java.lang.String)</function-signature></function>
    </taglib>)",
                     uri, more);
}

std::string taglib(std::string_view uri) {
  return fmt::format(R"(<%@ taglib prefix="t" uri="{}" %>)", uri);
}

std::string front_servlet(std::string_view pattern) {
  return fmt::format(R"(
    <servlet><servlet-name>front</servlet-name>
      <servlet-class>fixtures.pages.Front</servlet-class></servlet>
    <servlet-mapping><servlet-name>front</servlet-name>
      <url-pattern>{}</url-pattern></servlet-mapping>)",
                     pattern);
}

War with_jstl(War war) {
  war.published_lib("jakarta.servlet.jsp.jstl-api-").published_lib("jakarta.servlet.jsp.jstl-3");
  return war;
}

Server& Pages::server() {
  if (!shared->server) {
    shared->server = std::make_unique<Server>();
    shared->server->start();
  }
  return *shared->server;
}

std::string Pages::text(const std::string& target) {
  const Response response = server().get(target);
  return response.status == 200 ? response.body : std::to_string(response.status);
}

std::string Pages::retire(const std::string& app) {
  EXPECT_EQ(server().admin("DELETE", "/api/apps/" + app).status, 200);
  const auto retired = server().admin("POST", "/api/retired/collect").json().as_array().back();
  return retired.at("state") == "unloaded" ? "unloaded" : boost::json::serialize(retired);
}

}  // namespace cattery::test
