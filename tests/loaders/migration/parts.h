#pragma once

#include <string>

#include "tests/support/archives.h"

namespace cattery::migration {

constexpr const char* kTill = "fixtures.migration.Till";

inline std::string part(const std::string& name) { return "fixtures.migration.Parts$" + name; }

inline test::Jar initializer_jar(const std::string& api, const std::string& name) {
  return test::Jar().file("META-INF/services/" + api + ".servlet.ServletContainerInitializer",
                          name);
}

}  // namespace cattery::migration
