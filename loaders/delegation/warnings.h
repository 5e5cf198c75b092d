#pragma once

#include <string>
#include <vector>

#include "loaders/delegation/loader.h"

namespace cattery::delegation {

// What the author of an app should know about its class path, a sentence or two each: a bundled
// Servlet API, classes that two of its sources hold, and libraries split with the shared loader.
// `app` has the shared loader as its parent, and that has the common one.
std::vector<std::string> class_path_warnings(const Loader& app);

}  // namespace cattery::delegation
