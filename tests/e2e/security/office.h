#pragma once

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "tests/support/server.h"

// An app with something to guard, and its users. Each user's password is "NAME-pässword".
namespace cattery::test {

using testing::HasSubstr;
using testing::Not;
using Words = std::vector<std::string>;

// A scrypt hash of little cost, made by the openssl command.
std::string cheap_hash(const std::string& password);
// The output of md5sum or sha256sum.
std::string checksum(const std::string& program, const std::string& text);
// A line for the map security.users.
std::string user_yaml(const std::string& name, std::string_view roles, std::string_view more = "");
// The section `security` up to its last user: clerk (staff), boss (manager) and guest (no role).
std::string users_yaml();

std::string elements(std::string_view name, const Words& contents);
// `methods` goes into the collection, and `demands` after it.
std::string constraint_xml(const Words& patterns, std::string_view demands,
                           std::string_view methods = "");
std::string roles_xml(const Words& roles);
std::string login_xml(std::string_view method, std::string_view realm = "Office");
inline constexpr std::string_view kConfidential =
    "<user-data-constraint><transport-guarantee>CONFIDENTIAL</transport-guarantee>"
    "</user-data-constraint>";

// fixtures.security.Desk at /open/*, and for the role staff at /staff/*; and the two pages of FORM.
War office_war(std::string_view xml, std::string_view attributes = "");

Headers basic(const std::string& name, const std::string& password);
Headers basic(const std::string& name);
Headers with_session(const Response& response);
// A POST of a login form.
Response sign_in(const Server& server, std::string_view app, const std::string& name,
                 const std::string& password, Headers headers = {});
// Undeploys the app, and waits until every retired generation is unloaded.
bool unloads(const Server& server, std::string_view app);

// A suite whose tests share a server.
class OfficeTest : public testing::Test {
 protected:
  static Server& open(std::string_view yaml);
  static void TearDownTestSuite() { server.reset(); }

  // The body of a 200, or else the status.
  static std::string answer(std::string_view target, const Headers& headers = {},
                            std::string_view method = "GET");

  static inline std::unique_ptr<Server> server;
};

}  // namespace cattery::test
