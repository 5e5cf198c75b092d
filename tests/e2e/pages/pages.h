#pragma once

#include <gmock/gmock.h>

#include <memory>
#include <string>

#include "tests/support/server.h"

namespace cattery::test {

// The tags of tests/fixtures/pages under `uri`. `more` comes before them.
std::string tld(std::string_view uri, std::string_view more = "");
std::string taglib(std::string_view uri);  // The directive, with the prefix "t".
std::string front_servlet(std::string_view pattern);
War with_jstl(War war);

// One server for the whole program, so that the page compiler warms up once.
class Pages : public testing::Test {
 protected:
  static Server& server();
  // The body, or else the status.
  static std::string text(const std::string& target);
  // Undeploys `app`, and returns what became of its loader.
  static std::string retire(const std::string& app);
};

}  // namespace cattery::test
