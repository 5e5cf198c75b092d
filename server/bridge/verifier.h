#pragma once

#include <string>
#include <vector>

#include "loaders/delegation/loader.h"
#include "loaders/linkage/report.h"

namespace cattery::bridge {

// Has an IdleHost's JVM load and link each of the app's classes, and initialise none. Adds the
// VerifyErrors to `report`, and the ClassFormatErrors that it lacks. `named_classes` are as in
// linkage::Options. Once in a process. Throws std::runtime_error.
void verify(const delegation::Loader& app, const std::vector<std::string>& named_classes,
            linkage::Report& report);

}  // namespace cattery::bridge
