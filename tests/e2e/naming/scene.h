#pragma once

#include <gmock/gmock.h>

#include <boost/json/value.hpp>
#include <string>
#include <string_view>

#include "tests/support/server.h"

namespace cattery::test {

// An app with fixtures.naming.Explorer below /do. `web_xml` and `context_xml` hold elements.
War explorer_war(std::string_view web_xml = "", std::string_view context_xml = "");

std::string env_entry(std::string_view name, std::string_view type, std::string_view value,
                      std::string_view more = "");
std::string resource_ref(std::string_view name, std::string_view type, std::string_view more = "");

// A suite whose tests share a server, with H2, Jakarta Mail and fixtures.naming.library in lib/.
class NamingScene : public testing::Test {
 protected:
  static void start(std::string_view yaml);
  static void TearDownTestSuite();
  static Server& server();

  // Deploys the app that the other methods then speak to.
  void deploy(std::string_view name, const War& war);
  // The error of a release that must be refused.
  static std::string refusal(const War& war, std::string_view name = "refused");
  // Undeploys the app, settles, and returns its last generation.
  boost::json::value retire() const;

  // A step of Explorer's. A bar separates the arguments.
  std::string ask(std::string_view step, std::string_view arguments) const;
  std::string env(std::string_view name) const;
  std::string sql(std::string_view source, std::string_view statement) const;

  std::string app;
};

}  // namespace cattery::test
