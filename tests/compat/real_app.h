#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "tests/compat/browser.h"

namespace cattery::test {

constexpr const char* kUser = "clerk";
constexpr const char* kPassword = "a-test-password";

// build/apps/WAR.war, unless the folder $CATTERY_COMPAT_WARS has a WAR whose name starts so. Throws
// "NOT RUN" if there is neither.
std::filesystem::path locate_war(const std::string& war);

// A server for one real app. The app's home and temporary folders lie in the server's home.
class RealApp {
 public:
  // `war` is as for locate_war().
  RealApp(const std::string& war, std::string name);

  // `properties` are system properties, as name=value. With `roles`, the server knows kUser.
  void start(const std::vector<std::string>& properties = {}, const std::string& roles = "");
  // Uploads the WAR as it is. Returns the app's status.
  boost::json::value deploy() const;
  // Undeploys it. The server must prove its loader gone, and the JVM must say that it unloaded
  // `own_class`.
  void expect_to_unload(const std::string& own_class) const;

  std::string in_home(const std::string& path) const { return server.home() / path; }

  Server server;

 private:
  std::filesystem::path war_;
  std::string name_;
};

}  // namespace cattery::test
