#include "loaders/linkage/swap.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "loaders/classfile/names.h"
#include "loaders/classfile/wording.h"

namespace cattery::linkage {
namespace {

using classfile::binary_name;
using classfile::ClassFile;
using classfile::Flagged;
using classfile::Member;
using Obstacles = std::vector<std::string>;

// Takes one type from the front of `descriptor`, and spells it as Java source does.
std::string take_source_type(classfile::Reader& descriptor) {
  static const std::map<char, std::string> kPrimitives{
      {'B', "byte"}, {'C', "char"},  {'D', "double"},  {'F', "float"}, {'I', "int"},
      {'J', "long"}, {'S', "short"}, {'Z', "boolean"}, {'V', "void"}};
  std::string brackets;
  char letter = 0;
  while ((letter = static_cast<char>(descriptor.u1())) == '[') brackets += "[]";
  if (kPrimitives.contains(letter)) return kPrimitives.at(letter) + brackets;
  const std::string_view name = descriptor.bytes(descriptor.rest().find(';'));
  descriptor.u1();
  return binary_name(name.substr(name.rfind('/') + 1)) + brackets;
}

std::string swapped_member_text(const Member& member) {
  classfile::Reader descriptor(member.descriptor);
  const std::string name = classfile::to_utf8(member.name);
  if (!member.descriptor.starts_with('(')) {
    return fmt::format("the field {} {}", take_source_type(descriptor), name);
  }
  if (name == "<clinit>") return "the static initialiser";
  // javac calls a lambda's body lambda$METHOD$N.
  if (name.starts_with("lambda$") && name.rfind('$') > 7) {
    return fmt::format("a lambda in {} ({})", name.substr(7, name.rfind('$') - 7), name);
  }
  descriptor.u1();
  std::vector<std::string> parameters;
  while (!descriptor.rest().starts_with(')')) parameters.push_back(take_source_type(descriptor));
  descriptor.u1();
  if (name == "<init>") return fmt::format("the constructor ({})", fmt::join(parameters, ", "));
  return fmt::format("the method {} {}({})", take_source_type(descriptor), name,
                     fmt::join(parameters, ", "));
}

void compare_modifiers(const std::string& what, std::uint16_t before, std::uint16_t after,
                       Flagged owner, Obstacles& found) {
  if (before == after) return;
  found.push_back(fmt::format(R"(changes the modifiers of {} from "{}" to "{}")", what,
                              access_text(before, owner), access_text(after, owner)));
}

bool is_same_member(const Member& one, const Member& other) {
  return one.name == other.name && one.descriptor == other.descriptor;
}

// Returns whether both have the same members.
bool compare_members(const std::vector<Member>& before, const std::vector<Member>& after,
                     Flagged kind, Obstacles& found) {
  std::map<std::pair<std::string_view, std::string_view>, const Member*> unmatched;
  for (const Member& member : before) unmatched[{member.name, member.descriptor}] = &member;
  for (const Member& member : after) {
    if (const auto old = unmatched.extract({member.name, member.descriptor})) {
      compare_modifiers(swapped_member_text(member), old.mapped()->access, member.access, kind,
                        found);
    } else {
      found.push_back("adds " + swapped_member_text(member));
    }
  }
  for (const auto& [key, member] : unmatched) {
    found.push_back("removes " + swapped_member_text(*member));
  }
  return unmatched.empty() && before.size() == after.size();
}

// The classes that an attribute lists after their count, sorted.
std::vector<std::string> classes_listed(const ClassFile& type, std::string_view attribute) {
  std::vector<std::string> names;
  const auto found = std::ranges::find(type.attributes, attribute, &classfile::Attribute::name);
  if (found == type.attributes.end()) return names;
  classfile::Reader reader(found->data);
  for (int left = attribute == "NestHost" ? 1 : reader.u2(); left > 0; --left) {
    names.push_back(binary_name(type.pool.class_name(reader.u2())));
  }
  std::ranges::sort(names);
  return names;
}

// Returns whether both have the same names.
bool compare_names(std::string_view what, const std::vector<std::string>& before,
                   const std::vector<std::string>& after, Obstacles& found) {
  const std::size_t known = found.size();
  const auto note = [&](std::string_view verb, const auto& these, const auto& but_not) {
    for (const std::string& name : these) {
      if (std::ranges::count(but_not, name) > 0) continue;
      found.push_back(fmt::format("{} the {} {}", verb, what, name));
    }
  };
  note("adds", after, before);
  note("removes", before, after);
  return found.size() == known;
}

void compare_supertypes(const ClassFile& before, const ClassFile& after, Obstacles& found) {
  if (before.super_name != after.super_name) {
    found.push_back(fmt::format("changes the superclass from {} to {}",
                                binary_name(before.super_name), binary_name(after.super_name)));
  }
  const auto interfaces = [](const ClassFile& type) {
    std::vector<std::string> names(type.interfaces.size());
    std::ranges::transform(type.interfaces, names.begin(), binary_name);
    return names;
  };
  if (compare_names("interface", interfaces(before), interfaces(after), found) &&
      before.interfaces != after.interfaces) {
    found.emplace_back("changes the order of the interfaces");
  }
}

// Free of constants' indices, which any edit may move.
std::set<std::string> annotations_of(const ClassFile& type) {
  std::set<std::string> texts;
  const auto add = [&](const std::string& owner, const std::vector<classfile::Attribute>& all) {
    for (const classfile::Annotation& each : runtime_annotations(type.pool, all)) {
      texts.insert(owner + annotation_text(each));
    }
    for (const classfile::Attribute& attribute : all) {
      if (attribute.name != "RuntimeVisibleParameterAnnotations") continue;
      classfile::Reader reader(attribute.data);
      for (int parameter = reader.u1(); parameter > 0; --parameter) {
        for (int left = reader.u2(); left > 0; --left) {
          texts.insert(fmt::format("{} {} {}", owner, parameter,
                                   annotation_text(read_annotation(type.pool, reader))));
        }
      }
    }
  };
  add("", type.attributes);
  for (const auto* members : {&type.fields, &type.methods}) {
    for (const Member& member : *members) {
      add(fmt::format("{}{}", member.name, member.descriptor), member.attributes);
    }
  }
  return texts;
}

std::vector<std::string> static_initialiser_of(const ClassFile& type) {
  std::vector<std::string> steps;
  const auto method = std::ranges::find(type.methods, "<clinit>", &Member::name);
  if (method == type.methods.end()) return steps;
  for (const classfile::Attribute& attribute : method->attributes) {
    if (attribute.name != "Code") continue;
    classfile::Reader reader(attribute.data);
    reader.u4();  // The sizes of the stack and of the locals.
    for (const classfile::Instruction& step : classfile::decode(reader.bytes(reader.u4()))) {
      steps.emplace_back(step.name == "ldc_w" ? "ldc" : step.name);
      steps.push_back(step.has_constant()
                          ? constant_text(type.pool, static_cast<std::uint16_t>(step.operands[0]))
                          : operands_text(step));
    }
  }
  return steps;
}

}  // namespace

std::vector<std::string> changes_read_once(const ClassFile& before, const ClassFile& after) {
  std::vector<std::string> parts;
  if (annotations_of(before) != annotations_of(after)) parts.emplace_back("its annotations");
  if (static_initialiser_of(before) != static_initialiser_of(after)) {
    parts.emplace_back("its static initialiser");
  }
  return parts;
}

Obstacles obstacles_to_swap(const ClassFile& before, const ClassFile& after) {
  Obstacles found;
  compare_supertypes(before, after, found);
  compare_modifiers("the class", before.access, after.access, Flagged::type, found);
  if (compare_members(before.fields, after.fields, Flagged::field, found) &&
      !std::ranges::equal(before.fields, after.fields, is_same_member)) {
    found.emplace_back("changes the order of the fields");
  }
  compare_members(before.methods, after.methods, Flagged::method, found);
  for (const auto& [attribute, what] :
       {std::pair("NestHost", "enclosing class"), std::pair("NestMembers", "nested class"),
        std::pair("PermittedSubclasses", "permitted subclass")}) {
    compare_names(what, classes_listed(before, attribute), classes_listed(after, attribute), found);
  }
  return found;
}

}  // namespace cattery::linkage
