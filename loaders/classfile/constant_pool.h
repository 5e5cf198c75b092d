#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "loaders/classfile/reader.h"

namespace cattery::classfile {

// A class file's constants, as views of its bytes. Each is decoded when it is asked for; an index
// that is out of range, or holds another kind of constant, throws FormatError.
class ConstantPool {
 public:
  ConstantPool() = default;
  // Reads the count and the constants.
  explicit ConstantPool(Reader& reader);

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
  enum class Tag : std::uint8_t;

  struct Constant {
    Tag tag{};
    std::string_view data;
  };

  static std::size_t data_size(Tag tag, Reader& reader);
  std::string_view data(std::uint16_t index, Tag tag) const;

  std::vector<Constant> constants_;
};

}  // namespace cattery::classfile
