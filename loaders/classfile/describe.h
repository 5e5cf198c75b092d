#pragma once

#include <boost/json/value.hpp>

#include "loaders/classfile/class_file.h"

namespace cattery::classfile {

// All of a class file, with each attribute of the specification decoded and any other given by its
// size. docs/class-loading.md has the shape. Throws FormatError.
boost::json::value describe(const ClassFile& file);

}  // namespace cattery::classfile
