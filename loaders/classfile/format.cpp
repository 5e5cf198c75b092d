#include "loaders/classfile/format.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "loaders/classfile/names.h"

namespace cattery::classfile {
namespace {

constexpr std::uint16_t kVisibilityFlags = 0x7;
constexpr std::uint16_t kFinalFlag = 0x10;
constexpr std::uint16_t kNativeFlag = 0x100;
constexpr std::uint16_t kInterfaceFlag = 0x200;
constexpr std::uint16_t kAbstractFlag = 0x400;
constexpr std::size_t kMostParameters = 255;

[[noreturn]] void refuse_descriptor() { throw FormatError("it has a malformed descriptor"); }

void each_type(std::string_view descriptor, const auto& visit) {
  if (descriptor.starts_with('(')) {
    descriptor.remove_prefix(1);
    for (std::size_t count = 0; !descriptor.starts_with(')'); ++count) {
      if (count == kMostParameters) refuse_descriptor();
      visit(take_type(descriptor));
    }
    descriptor.remove_prefix(1);
    if (descriptor == "V") return visit(descriptor);
  }
  visit(take_type(descriptor));
  if (!descriptor.empty()) refuse_descriptor();
}

void check_descriptor(std::string_view descriptor, bool of_method) {
  if (descriptor.starts_with('(') != of_method) refuse_descriptor();
  each_type(descriptor, [](std::string_view) {});
}

void check_text(std::string_view text) {
  int due = 0;
  for (const unsigned char byte : text) {
    const int ones = std::countl_one(byte);
    if (byte == 0 || ones > 3 || (ones == 1) != (due > 0)) {
      due = 1;
      break;
    }
    due = ones == 1 ? due - 1 : std::max(ones - 1, 0);
  }
  if (due > 0) throw FormatError("one of its texts is not modified UTF-8");
}

void check_constant(const ConstantPool& pool, const Constant& constant) {
  Reader reader(constant.data);
  const auto check_name_and_type = [&](bool of_method) {
    const std::string_view pair = pool.data(reader.u2(), Tag::name_and_type);
    check_descriptor(pool.text(Reader(pair.substr(2)).u2()), of_method);
  };
  switch (constant.tag) {
    case Tag::utf8:
      return check_text(constant.data);
    case Tag::class_ref:
    case Tag::string:
    case Tag::name_and_type:
      while (!reader.rest().empty()) pool.text(reader.u2());
      return;
    case Tag::method_type:
      return check_descriptor(pool.text(reader.u2()), true);
    case Tag::field_ref:
    case Tag::method_ref:
    case Tag::interface_method_ref:
      pool.data(reader.u2(), Tag::class_ref);
      return check_name_and_type(constant.tag != Tag::field_ref);
    case Tag::dynamic:
    case Tag::invoke_dynamic:
      reader.u2();
      return check_name_and_type(constant.tag == Tag::invoke_dynamic);
    default:
      return;
  }
}

void check_member(const Member& member, bool is_method) {
  const auto refuse = [&](std::string_view fault) {
    throw FormatError(fmt::format("its member {} {}", to_utf8(member.name), fault));
  };
  check_descriptor(member.descriptor, is_method);
  if (member.name == "<clinit>") return;  // The JVM ignores its modifiers.
  if (std::popcount<unsigned>(member.access & kVisibilityFlags) > 1) {
    refuse("has modifiers that exclude each other");
  }
  if (!is_method) return;
  const bool has_code = !code_of(member).instructions.empty();
  if (has_code == ((member.access & (kAbstractFlag | kNativeFlag)) != 0)) {
    refuse(has_code ? "is abstract or native, yet has code" : "has no code");
  }
}

}  // namespace

Code code_of(const Member& method) {
  const auto found = std::ranges::find(method.attributes, "Code", &Attribute::name);
  if (found == method.attributes.end()) return {};
  Reader reader(found->data);
  reader.u4();  // The sizes of its frame.
  Code code{reader.bytes(reader.u4()), {}};
  if (code.instructions.size() > 0xffff) throw FormatError("a method has too much code");
  code.handlers.resize(reader.u2());
  for (Handler& handler : code.handlers) {
    handler = {reader.u2(), reader.u2(), reader.u2(), reader.u2()};
    if (handler.start >= handler.end || handler.end > code.instructions.size() ||
        handler.target >= code.instructions.size()) {
      throw FormatError("a method has a handler outside its code");
    }
  }
  return code;
}

std::vector<std::vector<std::uint16_t>> bootstrap_methods(const ClassFile& file) {
  const auto found = std::ranges::find(file.attributes, "BootstrapMethods", &Attribute::name);
  if (found == file.attributes.end()) return {};
  Reader reader(found->data);
  std::vector<std::vector<std::uint16_t>> methods(reader.u2());
  for (std::vector<std::uint16_t>& constants : methods) {
    constants.push_back(reader.u2());
    for (int left = reader.u2(); left > 0; --left) constants.push_back(reader.u2());
  }
  return methods;
}

std::string_view take_type(std::string_view& descriptor) {
  std::size_t last = descriptor.find_first_not_of('[');
  if (last == std::string_view::npos) refuse_descriptor();
  if (descriptor[last] == 'L') {
    const std::size_t end = descriptor.find(';', last);
    if (end == std::string_view::npos || end == last + 1) refuse_descriptor();
    last = end;
  } else if (std::string_view("IZJBCDFS").find(descriptor[last]) == std::string_view::npos) {
    refuse_descriptor();
  }
  const std::string_view type = descriptor.substr(0, last + 1);
  descriptor.remove_prefix(type.size());
  return type;
}

std::vector<std::string_view> types_in(std::string_view descriptor) {
  std::vector<std::string_view> types;
  each_type(descriptor, [&](std::string_view type) { types.push_back(type); });
  return types;
}

std::string_view class_in(std::string_view type) {
  if (!type.ends_with(';')) return {};
  type.remove_suffix(1);
  return type.substr(type.find('L') + 1);
}

void check_format(const ClassFile& file) {
  for (const Constant& constant : file.pool.constants()) check_constant(file.pool, constant);
  const bool is_interface = file.access & kInterfaceFlag;
  if ((file.access & kFinalFlag) && (is_interface || (file.access & kAbstractFlag))) {
    throw FormatError("it is both abstract and final");
  }
  if (file.super_name.empty() ? file.name != "java/lang/Object"
                              : is_interface && file.super_name != "java/lang/Object") {
    throw FormatError("it has no proper superclass");
  }
  for (const Member& field : file.fields) check_member(field, false);
  for (const Member& method : file.methods) check_member(method, true);
}

}  // namespace cattery::classfile
