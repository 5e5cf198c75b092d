#pragma once

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <sstream>
#include <string>
#include <vector>

#include "tests/support/server.h"

namespace cattery::test {

using testing::HasSubstr;
using testing::Not;

// The servlet of tests/fixtures/watch, below /do.
inline War watched_war() { return War().classes("fixtures.watch").file("a.txt", "static"); }

inline std::vector<std::string> lines_of(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream in(text);
  for (std::string line; std::getline(in, line);) lines.push_back(line);
  return lines;
}

}  // namespace cattery::test
