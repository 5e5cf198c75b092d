#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "loaders/classfile/class_file.h"

// The parts of a class file that parse() leaves undecoded, and what the JVM demands of them before
// it defines the class. All of these throw FormatError.
namespace cattery::classfile {

struct Handler {
  std::uint16_t start = 0;
  std::uint16_t end = 0;
  std::uint16_t target = 0;
  std::uint16_t type = 0;  // A constant, or 0 for a `finally`.
};

struct Code {
  std::string_view instructions;  // Empty for an abstract or a native method.
  std::vector<Handler> handlers;
};

Code code_of(const Member& method);

// For each bootstrap method, the constants of its handle and then of its arguments.
std::vector<std::vector<std::uint16_t>> bootstrap_methods(const ClassFile& file);

// Takes the first type off `descriptor`, and returns it: "I" or "[Ljava/lang/String;".
std::string_view take_type(std::string_view& descriptor);
// The one type of a field's descriptor; of a method's, the parameters and then the result.
std::vector<std::string_view> types_in(std::string_view descriptor);
// The internal name of a type's class, or of its elements' class. Empty for primitives.
std::string_view class_in(std::string_view type);

// Section 4.8 of the JVM specification, as far as tools and damage break it: constants that refer
// to the wrong kind, bad descriptors, modifiers that exclude each other, and missing code.
void check_format(const ClassFile& file);

}  // namespace cattery::classfile
