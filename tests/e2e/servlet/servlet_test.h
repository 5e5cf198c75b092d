#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <string_view>
#include <vector>

#include "tests/support/server.h"

namespace cattery::test {

// The fixtures of one topic, such as "session", with the common ones.
War servlet_war(std::string_view topic);

// Elements of a web.xml. Class names start below fixtures.servlet.
std::string servlet_xml(std::string_view name, std::string_view type,
                        const std::vector<std::string>& patterns, std::string_view more = "");
std::string filter_xml(std::string_view name, std::string_view type, std::string_view mapping);
std::string listener_xml(std::string_view type);
std::string error_page_xml(std::string_view condition, std::string_view location);
std::string tag(std::string_view name, std::string_view content);

// A suite whose tests share a server. Paths start at the app that start() deploys, at /app.
class SharedServerTest : public testing::Test {
 protected:
  static void start(const War& war);
  static void TearDownTestSuite();

  static Server& server();
  static Response get(std::string_view path, const Headers& headers = {});
  static Response post(std::string_view path, std::string_view type, std::string_view body);
  // The body of a response that must be a 200.
  static std::string text(std::string_view path, const Headers& headers = {});
  // Waits for the next events in the app.
  static std::string events(int count, std::string_view app = "app");
};

}  // namespace cattery::test
