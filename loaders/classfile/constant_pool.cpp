#include "loaders/classfile/constant_pool.h"

#include <bit>
#include <string>

namespace cattery::classfile {

ConstantPool::ConstantPool(Reader& reader) : constants_(reader.u2()) {
  for (std::size_t index = 1; index < constants_.size(); ++index) {
    auto tag = static_cast<Tag>(reader.u1());
    constants_[index] = {tag, reader.bytes(data_size(tag, reader))};
    if (tag == Tag::long_value || tag == Tag::double_value) ++index;  // These take two slots.
  }
}

std::size_t ConstantPool::data_size(Tag tag, Reader& reader) {
  switch (tag) {
    case Tag::utf8:
      return reader.u2();
    case Tag::class_ref:
    case Tag::string:
    case Tag::method_type:
    case Tag::module_ref:
    case Tag::package_ref:
      return 2;
    case Tag::method_handle:
      return 3;
    case Tag::int_value:
    case Tag::float_value:
    case Tag::field_ref:
    case Tag::method_ref:
    case Tag::interface_method_ref:
    case Tag::name_and_type:
    case Tag::dynamic:
    case Tag::invoke_dynamic:
      return 4;
    case Tag::long_value:
    case Tag::double_value:
      return 8;
  }
  throw FormatError("a constant has the unknown tag " + std::to_string(static_cast<int>(tag)));
}

std::string_view ConstantPool::data(std::uint16_t index, Tag tag) const {
  if (index >= constants_.size() || constants_[index].tag != tag) {
    throw FormatError("constant " + std::to_string(index) + " is missing or of the wrong kind");
  }
  return constants_[index].data;
}

std::string_view ConstantPool::text(std::uint16_t index) const { return data(index, Tag::utf8); }

std::string_view ConstantPool::class_name(std::uint16_t index) const {
  return text(Reader(data(index, Tag::class_ref)).u2());
}

std::vector<std::string_view> ConstantPool::class_names() const {
  std::vector<std::string_view> names;
  for (const Constant& constant : constants_) {
    if (constant.tag == Tag::class_ref) names.push_back(text(Reader(constant.data).u2()));
  }
  return names;
}

std::int32_t ConstantPool::int_value(std::uint16_t index) const {
  return std::bit_cast<std::int32_t>(Reader(data(index, Tag::int_value)).u4());
}

std::int64_t ConstantPool::long_value(std::uint16_t index) const {
  return std::bit_cast<std::int64_t>(Reader(data(index, Tag::long_value)).u8());
}

float ConstantPool::float_value(std::uint16_t index) const {
  return std::bit_cast<float>(Reader(data(index, Tag::float_value)).u4());
}

double ConstantPool::double_value(std::uint16_t index) const {
  return std::bit_cast<double>(Reader(data(index, Tag::double_value)).u8());
}

}  // namespace cattery::classfile
