#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "loaders/classfile/annotation.h"
#include "loaders/classfile/bytecode.h"
#include "loaders/classfile/constant_pool.h"

// The small parts of a class file, each as one piece of UTF-8 text. They throw FormatError.
namespace cattery::classfile {

std::string_view kind_name(Tag tag);  // As in the specification, such as "Methodref".
// With all that it refers to filled in.
std::string constant_text(const ConstantPool& pool, std::uint16_t index);

// What the flags belong to, since the same bit means different things.
enum class Flagged { type, field, method, parameter };
std::string access_text(std::uint16_t flags, Flagged owner);

std::string operands_text(const Instruction& instruction);

// As in Java source. Without a type, it is only the values.
std::string annotation_text(const Annotation& annotation);

}  // namespace cattery::classfile
