#pragma once

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/support/server.h"

namespace cattery::test {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

// Inventory at /do, Misuse at /bad, and a page.
inline War plain_app() {
  return War()
      .classes("fixtures.servlet.common")
      .classes("fixtures.hardening")
      .file("index.html", "welcome");
}

inline std::string repeated(std::string_view text, std::size_t count) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

// Runs a line of sh in `folder`, and returns its output.
inline std::string shell(const std::filesystem::path& folder, const std::string& line) {
  const CommandResult result =
      run_program({"sh", "-c", "cd \"$0\" && " + line, folder}, {"LC_ALL=C.UTF-8"});
  EXPECT_EQ(result.exit_code, 0) << line << "\n" << result.err << result.out.substr(0, 500);
  return result.out;
}

}  // namespace cattery::test
