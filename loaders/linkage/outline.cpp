#include "loaders/linkage/outline.h"

#include <fmt/core.h>

#include <algorithm>

#include "loaders/classfile/class_file.h"
#include "loaders/classfile/format.h"
#include "loaders/classfile/names.h"
#include "loaders/linkage/uses.h"

namespace cattery::linkage {
namespace {

constexpr int kFirstWithNests = 55;
constexpr int kFirstWithSealing = 61;

void read_declarations(const classfile::ClassFile& file, Symbols& symbols, Outline& outline) {
  outline.members.reserve(file.fields.size() + file.methods.size());
  for (const auto* members : {&file.fields, &file.methods}) {
    for (const classfile::Member& member : *members) {
      const Signature signature{symbols.of(member.name), symbols.of(member.descriptor)};
      outline.members.push_back({signature, signature.key(), {member.access}});
    }
  }
  std::ranges::sort(outline.members, {}, &Declaration::key);
  for (const Declaration& member : outline.members) {
    if (outline.find(member.signature) == &member) continue;
    throw classfile::FormatError(
        fmt::format("it declares {} twice", classfile::to_utf8(member.signature.name.text())));
  }
}

void read_relatives(const classfile::ClassFile& file, Symbols& symbols, Outline& outline) {
  if (!file.super_name.empty()) outline.super = symbols.of(file.super_name);
  for (const std::string_view name : file.interfaces) {
    outline.interfaces.push_back(symbols.of(name));
  }
  for (const auto& [name, data] : file.attributes) {
    classfile::Reader reader(data);
    const auto next_class = [&] { return symbols.of(file.pool.class_name(reader.u2())); };
    const auto classes = [&] {
      std::vector<Symbol> list(reader.u2());
      std::ranges::generate(list, next_class);
      return list;
    };
    if (file.major_version < kFirstWithNests) return;
    if (name == "NestHost") outline.nest_host = next_class();
    if (name == "NestMembers") outline.nest_members = classes();
    if (name == "PermittedSubclasses" && file.major_version >= kFirstWithSealing) {
      outline.permitted = classes();
    }
  }
}

}  // namespace

const Declaration* Outline::find(const Signature& signature) const {
  const std::uint32_t key = signature.key();
  auto member = std::ranges::lower_bound(members, key, {}, &Declaration::key);
  for (; member != members.end() && member->key == key; ++member) {
    if (member->signature == signature) return &*member;
  }
  return nullptr;
}

Outline outline_of(std::string_view bytes, Symbols& symbols, Depth depth) {
  Outline outline;
  // The JVM looks into code only when it verifies, so what is wrong there has another name.
  Kind stage = Kind::class_format;
  try {
    if (classfile::Reader head(bytes); head.u4() == 0xCAFEBABE) {
      outline.minor_version = head.u2();
      outline.major_version = head.u2();
    }
    const classfile::ClassFile file = classfile::parse(bytes);
    if (depth == Depth::uses) classfile::check_format(file);
    outline.name = symbols.of(file.name);
    outline.access = {file.access};
    read_declarations(file, symbols, outline);
    read_relatives(file, symbols, outline);
    stage = Kind::verify;
    if (depth == Depth::uses) outline.uses = uses_of(file, symbols);
  } catch (const classfile::FormatError& error) {
    outline.defect = {stage, error.what()};
  }
  return outline;
}

}  // namespace cattery::linkage
