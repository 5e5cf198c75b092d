#pragma once

#include <jni.h>

#include <string>
#include <vector>

#include "server/core/object.h"

namespace cattery::core {

struct Field {
  jfieldID id;
  std::string name;
  char kind;  // The first letter of its descriptor.
  bool is_static;

  bool is_reference() const { return kind == 'L' || kind == '['; }
};

// The fields that a linked class declares itself.
std::vector<Field> declared_fields(const Object& type);

// The class and its superclasses, nearest first.
std::vector<Object> lineage(const Object& type);

}  // namespace cattery::core
