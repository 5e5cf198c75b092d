#pragma once

#include <string>

#include "loaders/classpath/source.h"

namespace cattery::linkage {

// What a jar says that it is. Each part is empty if it does not say.
struct Library {
  std::string name;
  std::string version;
};

// From its pom.properties, or else its file name, or else its manifest.
Library library_of(const classpath::Source& jar);

}  // namespace cattery::linkage
