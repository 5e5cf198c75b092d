#pragma once

#include <gtest/gtest.h>

#include "server/mapping/web_root.h"
#include "tests/support/files.h"

namespace cattery::mapping {

// An unpacked WAR and its jars' resources. Each file holds its own name.
class TwoTrees : public ::testing::Test {
 protected:
  TwoTrees() {
    for (const char* name :
         {"outside.txt", "war/both.txt", "war/docs/a.txt", "war/page.jsp", "war/WEB-INF/index.html",
          "war/a b/c.cat", "jars/both.txt", "jars/docs/index.html", "jars/docs/more/b.txt"}) {
      test::write_file(folder_ / name, name);
    }
  }

  WebRoot root() const { return {folder_ / "war", folder_ / "jars"}; }

  test::TempDir folder_;
};

}  // namespace cattery::mapping
