#pragma once

#include "server/core/references.h"

namespace cattery::core {

// Keeps a class loader alive. Code without JNI passes it along by its declaration alone.
struct LoaderHandle {
  Global<> loader;
};

}  // namespace cattery::core
