#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "loaders/classfile/class_file.h"

// Annotations with their values. They own their text, which is UTF-8, and their names are binary.
namespace cattery::classfile {

struct EnumConstant {
  std::string type;
  std::string name;
};

struct ClassLiteral {
  std::string name;
};

struct ElementValue;

struct Annotation {
  std::string type;
  // The values that the source spells out; the defaults are in the annotation's own class. An array
  // gives one entry for each item, or a monostate if it has none.
  std::vector<ElementValue> values;

  // The values of `element` that are of this kind, which is one of ElementValue's.
  template <class Kind>
  std::vector<Kind> all(std::string_view element) const;
  template <class Kind>
  std::optional<Kind> get(std::string_view element) const;
};

struct ElementValue {
  std::string element;
  std::variant<std::monostate, bool, std::int64_t, double, std::string, EnumConstant, ClassLiteral,
               Annotation>
      value;
};

// Those retained at run time, from the attributes of a class, field or method. Throws FormatError.
std::vector<Annotation> runtime_annotations(const ConstantPool& pool,
                                            const std::vector<Attribute>& attributes);

// These read what is next in an attribute, and throw FormatError. A default comes as the one
// nameless element of an annotation without a type.
Annotation read_annotation(const ConstantPool& pool, Reader& reader);
Annotation read_default_value(const ConstantPool& pool, Reader& reader);

template <class Kind>
std::vector<Kind> Annotation::all(std::string_view element) const {
  std::vector<Kind> found;
  for (const ElementValue& entry : values) {
    const Kind* value = std::get_if<Kind>(&entry.value);
    if (value && entry.element == element) found.push_back(*value);
  }
  return found;
}

template <class Kind>
std::optional<Kind> Annotation::get(std::string_view element) const {
  std::vector<Kind> found = all<Kind>(element);
  if (found.empty()) return std::nullopt;
  return found.front();
}

}  // namespace cattery::classfile
