#pragma once

#include <stop_token>
#include <string>
#include <vector>

#include "loaders/delegation/loader.h"
#include "loaders/linkage/jdk.h"
#include "loaders/linkage/report.h"

namespace cattery::linkage {

struct Options {
  // The binary names of the classes that descriptors name: servlets, filters, listeners. They must
  // load, and what fails in them is an error even if they lie in a jar.
  std::vector<std::string> named_classes{};
  unsigned threads = 1;  // That read class files, the calling one included.
  std::stop_token stop{};
};

// What would fail to link in `app`, and what is amiss with its class path. `app` has the shared
// loader as its parent, and that has the common one. It runs none of the app's code, and keeps
// nothing afterwards. A damaged class is a finding; what `jdk` throws passes through.
Report check(const delegation::Loader& app, const Jdk& jdk, const Options& options = {});

// The part of check() that the indexes alone show, in a few milliseconds: bundled APIs, two
// versions of a library, classes that two sources hold in different forms, and libraries that are
// split with the shared loader. Where two sources compete, the finding's target is the winner.
std::vector<Finding> check_class_path(const delegation::Loader& app);

}  // namespace cattery::linkage
