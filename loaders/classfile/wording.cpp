#include "loaders/classfile/wording.h"

#include <fmt/format.h>

#include <array>

#include "loaders/classfile/names.h"

namespace cattery::classfile {
namespace {

std::string name_and_type_text(const ConstantPool& pool, std::uint16_t index) {
  Reader reader(pool.data(index, Tag::name_and_type));
  const std::string name = to_utf8(pool.text(reader.u2()));
  return name + ":" + to_utf8(pool.text(reader.u2()));
}

const Constant& constant_at(const ConstantPool& pool, std::uint16_t index) {
  if (index >= pool.constants().size() || pool.constants()[index].tag == Tag{}) {
    throw FormatError(fmt::format("constant {} is missing", index));
  }
  return pool.constants()[index];
}

std::string member_text(const ConstantPool& pool, std::uint16_t index) {
  const Tag tag = constant_at(pool, index).tag;
  const bool is_other = tag == Tag::field_ref || tag == Tag::interface_method_ref;
  Reader reader(pool.data(index, is_other ? tag : Tag::method_ref));
  const std::string owner = to_utf8(pool.class_name(reader.u2()));
  return owner + "." + name_and_type_text(pool, reader.u2());
}

std::string handle_text(const ConstantPool& pool, Reader& reader) {
  static constexpr std::array kKinds{"getField",      "getStatic",        "putField",
                                     "putStatic",     "invokeVirtual",    "invokeStatic",
                                     "invokeSpecial", "newInvokeSpecial", "invokeInterface"};
  const std::size_t kind = reader.u1();
  if (kind < 1 || kind > kKinds.size()) throw FormatError("a method handle has an unknown kind");
  return fmt::format("REF_{} {}", kKinds[kind - 1], member_text(pool, reader.u2()));
}

struct ValueText {
  std::string operator()(std::monostate) const { return "{}"; }
  std::string operator()(const std::string& text) const { return fmt::format("{:?}", text); }
  std::string operator()(const EnumConstant& value) const { return value.type + "." + value.name; }
  std::string operator()(const ClassLiteral& type) const { return type.name + ".class"; }
  std::string operator()(const Annotation& inner) const { return annotation_text(inner); }
  std::string operator()(const auto& number) const { return fmt::to_string(number); }
};

}  // namespace

std::string_view kind_name(Tag tag) {
  static constexpr std::array<std::string_view, 21> kNames{"",
                                                           "Utf8",
                                                           "",
                                                           "Integer",
                                                           "Float",
                                                           "Long",
                                                           "Double",
                                                           "Class",
                                                           "String",
                                                           "Fieldref",
                                                           "Methodref",
                                                           "InterfaceMethodref",
                                                           "NameAndType",
                                                           "",
                                                           "",
                                                           "MethodHandle",
                                                           "MethodType",
                                                           "Dynamic",
                                                           "InvokeDynamic",
                                                           "Module",
                                                           "Package"};
  return kNames.at(static_cast<std::size_t>(tag));
}

std::string constant_text(const ConstantPool& pool, std::uint16_t index) {
  const Constant& constant = constant_at(pool, index);
  Reader reader(constant.data);
  switch (constant.tag) {
    case Tag::utf8:
      return to_utf8(constant.data);
    case Tag::int_value:
      return fmt::to_string(pool.int_value(index));
    case Tag::float_value:
      return fmt::format("{}f", pool.float_value(index));
    case Tag::long_value:
      return fmt::format("{}L", pool.long_value(index));
    case Tag::double_value:
      return fmt::format("{}d", pool.double_value(index));
    case Tag::string:
      return fmt::format("{:?}", to_utf8(pool.text(reader.u2())));
    case Tag::field_ref:
    case Tag::method_ref:
    case Tag::interface_method_ref:
      return member_text(pool, index);
    case Tag::name_and_type:
      return name_and_type_text(pool, index);
    case Tag::method_handle:
      return handle_text(pool, reader);
    case Tag::dynamic:
    case Tag::invoke_dynamic: {
      const std::uint16_t bootstrap = reader.u2();
      return fmt::format("bootstrap {} {}", bootstrap, name_and_type_text(pool, reader.u2()));
    }
    default:
      return to_utf8(pool.text(reader.u2()));
  }
}

std::string access_text(std::uint16_t flags, Flagged owner) {
  using Bits = std::array<std::string_view, 16>;
  static constexpr std::array<Bits, 4> kWords{{
      {"public", "private", "protected", "static", "final", "super", "", "", "", "interface",
       "abstract", "", "synthetic", "annotation", "enum", "module"},
      {"public", "private", "protected", "static", "final", "", "volatile", "transient", "", "", "",
       "", "synthetic", "", "enum"},
      {"public", "private", "protected", "static", "final", "synchronized", "bridge", "varargs",
       "native", "", "abstract", "strict", "synthetic"},
      {"", "", "", "", "final", "", "", "", "", "", "", "", "synthetic", "", "", "mandated"},
  }};
  std::vector<std::string> words;
  for (unsigned bit = 0; bit < 16; ++bit) {
    if ((flags >> bit & 1U) == 0) continue;
    const std::string_view word = kWords.at(static_cast<std::size_t>(owner))[bit];
    words.emplace_back(word.empty() ? fmt::format("{:#06x}", 1U << bit) : word);
  }
  return fmt::format("{}", fmt::join(words, " "));
}

std::string operands_text(const Instruction& instruction) {
  const std::vector<std::int64_t>& operands = instruction.operands;
  if (instruction.is_switch()) {
    std::string text;
    for (std::size_t key = 1; key < operands.size(); key += 2) {
      text += fmt::format("{}: {}, ", operands[key], operands[key + 1]);
    }
    return fmt::format("{}default: {}", text, operands.front());
  }
  if (instruction.kind == Operands::array_type) {
    static constexpr std::array kTypes{"boolean", "char",  "float", "double",
                                       "byte",    "short", "int",   "long"};
    const auto type = static_cast<std::size_t>(operands.front() - 4);
    if (type >= kTypes.size()) throw FormatError("a method makes an array of an unknown type");
    return kTypes[type];
  }
  return fmt::format("{}{}", instruction.has_constant() ? "#" : "", fmt::join(operands, ", "));
}

std::string annotation_text(const Annotation& annotation) {
  std::vector<std::string> elements;
  for (auto next = annotation.values.begin(); next != annotation.values.end();) {
    const std::string& name = next->element;
    std::vector<std::string> items;
    for (; next != annotation.values.end() && next->element == name; ++next) {
      items.push_back(std::visit(ValueText(), next->value));
    }
    elements.push_back(
        (name.empty() ? "" : name + "=") +
        (items.size() == 1 ? items[0] : fmt::format("{{{}}}", fmt::join(items, ", "))));
  }
  std::string values = fmt::format("{}", fmt::join(elements, ", "));
  if (annotation.type.empty()) return values;
  return "@" + annotation.type + (values.empty() ? "" : "(" + values + ")");
}

}  // namespace cattery::classfile
