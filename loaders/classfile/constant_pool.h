#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "loaders/classfile/reader.h"

namespace cattery::classfile {

// Section 4.4 of the JVM specification.
enum class Tag : std::uint8_t {
  utf8 = 1,
  int_value = 3,
  float_value = 4,
  long_value = 5,
  double_value = 6,
  class_ref = 7,
  string = 8,
  field_ref = 9,
  method_ref = 10,
  interface_method_ref = 11,
  name_and_type = 12,
  method_handle = 15,
  method_type = 16,
  dynamic = 17,
  invoke_dynamic = 18,
  module_ref = 19,
  package_ref = 20,
};

struct Constant {
  Tag tag{};              // None in slot 0, and in the second slot of a long or a double.
  std::string_view data;  // What follows the tag; of a text, what follows its length.
};

// A class file's constants, as views of its bytes. Each is decoded when it is asked for; an index
// that is out of range, or holds another kind of constant, throws FormatError.
class ConstantPool {
 public:
  ConstantPool() = default;
  // Reads the count and the constants.
  explicit ConstantPool(Reader& reader);

  // By index.
  const std::vector<Constant>& constants() const { return constants_; }
  std::string_view data(std::uint16_t index, Tag tag) const;

  // In modified UTF-8: see names.h.
  std::string_view text(std::uint16_t index) const;
  // An internal name, such as "java/lang/String".
  std::string_view class_name(std::uint16_t index) const;
  // Of every class and array type that has a constant here.
  std::vector<std::string_view> class_names() const;

  std::int32_t int_value(std::uint16_t index) const;
  std::int64_t long_value(std::uint16_t index) const;
  float float_value(std::uint16_t index) const;
  double double_value(std::uint16_t index) const;

 private:
  static std::size_t data_size(Tag tag, Reader& reader);

  std::vector<Constant> constants_;
};

}  // namespace cattery::classfile
