#pragma once

#include <vector>

#include "loaders/classfile/class_file.h"
#include "loaders/linkage/outline.h"

namespace cattery::linkage {

// What the JVM would resolve if all of a class's code ran: the constants of its instructions and
// handlers, and through them method handles, method types and bootstrap arguments. A constant that
// no code uses is left out. Throws classfile::FormatError.
std::vector<Use> uses_of(const classfile::ClassFile& file, Symbols& symbols);

}  // namespace cattery::linkage
