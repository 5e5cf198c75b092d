#pragma once

#include <gmock/gmock.h>

#include <memory>
#include <string>

#include "tests/support/server.h"

namespace cattery::test {

using Params = Headers;

// The web.xml of a filter of org.apache.catalina.filters, mapped to every path.
std::string filter(std::string_view type, const Params& params = {});
// An empty `type` leaves the class out, and an empty `pattern` the mapping.
std::string servlet(std::string_view name, std::string_view type, std::string_view pattern,
                    const Params& params = {});

// Each test deploys the app "a", which has some files, and tests/fixtures/catalina/Echo at /echo.
class Catalina : public testing::Test {
 protected:
  static void SetUpTestSuite();
  static void TearDownTestSuite() { server.reset(); }

  static void deploy(const std::string& elements);
  static std::string refusal_of(const std::string& elements);
  static Response get(const std::string& path, const Headers& headers = {});

  static inline std::unique_ptr<Server> server;
};

}  // namespace cattery::test
