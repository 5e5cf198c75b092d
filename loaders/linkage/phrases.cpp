#include "loaders/linkage/phrases.h"

#include <fmt/format.h>

#include <array>

#include "loaders/classfile/format.h"
#include "loaders/classfile/names.h"

namespace cattery::linkage {
namespace {

std::string without_package(std::string_view name) {
  return classfile::to_utf8(name.substr(name.rfind('/') + 1));
}

std::string short_type(std::string_view type) {
  constexpr std::string_view kLetters = "ZBCSIJFDV";
  constexpr std::array kPrimitives = {"boolean", "byte",  "char",   "short", "int",
                                      "long",    "float", "double", "void"};
  std::string text = type.ends_with(';') ? without_package(classfile::class_in(type))
                                         : kPrimitives.at(kLetters.find(type.back()));
  for (; type.starts_with('['); type.remove_prefix(1)) text += "[]";
  return text;
}

}  // namespace

std::string class_phrase(Symbol name) { return classfile::binary_name(name.text()); }

std::string member_phrase(Symbol holder, const Signature& member) {
  const std::string owner = without_package(holder.text());
  std::string name = member.name.text() == "<init>"
                         ? "new " + owner
                         : owner + "." + classfile::to_utf8(member.name.text());
  if (!member.is_method()) return name;
  std::vector<std::string> parameters;
  for (const std::string_view type : classfile::types_in(member.descriptor.text())) {
    parameters.push_back(short_type(type));
  }
  parameters.pop_back();
  return fmt::format("{}({})", name, fmt::join(parameters, ", "));
}

std::string type_phrase(const Signature& member) {
  return short_type(classfile::types_in(member.descriptor.text()).back());
}

std::string_view access_phrase(Access access) {
  if (access.is_private()) return "private";
  return access.is_protected() ? "protected" : "package-private";
}

std::string source_phrase(const classpath::Source& source) {
  constexpr std::string_view kLibraries = "WEB-INF/lib/";
  return source.name().substr(source.name().starts_with(kLibraries) ? kLibraries.size() : 0);
}

std::string place_phrase(const Class& type) {
  if (type.layer == Layer::system) return type.module ? "the JDK" : "an agent's jar";
  return type.layer == Layer::common ? "the server" : source_phrase(*type.source());
}

std::string located_phrase(const Class& type) {
  const std::string place = place_phrase(type);
  return class_phrase(type.name) + (place == "WEB-INF/classes" ? "" : " in " + place);
}

}  // namespace cattery::linkage
