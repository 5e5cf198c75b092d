#pragma once

#include <string>
#include <vector>

#include "loaders/classfile/class_file.h"

namespace cattery::linkage {

// What keeps the JVM from swapping `before` for `after`, each as a phrase such as "adds the field
// int total". None if they differ only in their methods' bodies. Throws classfile::FormatError.
std::vector<std::string> obstacles_to_swap(const classfile::ClassFile& before,
                                           const classfile::ClassFile& after);

// What differs that a running app does not look at twice, such as "its annotations".
std::vector<std::string> changes_read_once(const classfile::ClassFile& before,
                                           const classfile::ClassFile& after);

}  // namespace cattery::linkage
