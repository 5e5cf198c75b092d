#include "server/core/fields.h"

#include <classfile_constants.h>
#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <stdexcept>

#include "server/core/calls.h"
#include "server/core/tool_interface.h"

// Object's access to fields is here too.
namespace cattery::core {
namespace {

jclass as_class(const Object& type) { return static_cast<jclass>(type.get()); }

std::optional<Field> find_field(const Object& type, std::string_view name, bool is_static) {
  const std::vector<Object> classes = is_static ? std::vector{type} : lineage(type);
  for (const bool in_jdk : {true, false}) {
    for (const Object& each : classes) {
      if (static_cast<bool>(each.class_loader()) == in_jdk) continue;
      for (Field& field : declared_fields(each)) {
        if (field.name == name && field.is_static == is_static) return std::move(field);
      }
    }
  }
  return std::nullopt;
}

// `kinds` lists the descriptors' first letters that the caller can handle.
Field need_field(const Object& type, std::string_view name, bool is_static,
                 std::string_view kinds) {
  std::optional<Field> field = find_field(type, name, is_static);
  if (field && kinds.find(field->kind) != std::string_view::npos) return std::move(*field);
  throw std::runtime_error(
      fmt::format("This JDK's {} has no field {} of the expected type.", type.class_name(), name));
}

void initialise(const Object& type) {
  if (!type) return;
  Object::class_named("java.lang.Class")
      .call_static("forName", "(Ljava/lang/String;ZLjava/lang/ClassLoader;)Ljava/lang/Class;",
                   Object::of_text(type.class_name()), true, type.class_loader());
}

}  // namespace

std::vector<Field> declared_fields(const Object& type) {
  jvmtiEnv* tools = jvmti();
  jint count = 0;
  Allocated<jfieldID> ids;
  require(tools->GetClassFields(as_class(type), &count, ids.out()), "GetClassFields");
  std::vector<Field> fields;
  for (jfieldID id : ids.first(count)) {
    Allocated<char> name;
    Allocated<char> descriptor;
    jint modifiers = 0;
    require(tools->GetFieldName(as_class(type), id, name.out(), descriptor.out(), nullptr),
            "GetFieldName");
    require(tools->GetFieldModifiers(as_class(type), id, &modifiers), "GetFieldModifiers");
    fields.push_back({id, name.get(), *descriptor.get(), (modifiers & JVM_ACC_STATIC) != 0});
  }
  return fields;
}

std::vector<Object> lineage(const Object& type) {
  std::vector<Object> classes;
  for (Object each = type; each; each = Object::adopt(attach()->GetSuperclass(as_class(each)))) {
    classes.push_back(each);
  }
  return classes;
}

bool Object::has(std::string_view name) const { return *this && find_field(type(), name, false); }

Object Object::field(std::string_view name) const {
  if (!*this) return {};
  return adopt(attach()->GetObjectField(get(), need_field(type(), name, false, "L[").id));
}

std::int64_t Object::number(std::string_view name) const {
  if (!*this) return 0;
  const Field found = need_field(type(), name, false, "ZIJ");
  if (found.kind == 'Z') return attach()->GetBooleanField(get(), found.id);
  if (found.kind == 'I') return attach()->GetIntField(get(), found.id);
  return attach()->GetLongField(get(), found.id);
}

void Object::set(std::string_view name, const Object& value) const {
  if (*this) attach()->SetObjectField(get(), need_field(type(), name, false, "L[").id, value.get());
}

void Object::set(std::string_view name, std::int64_t value) const {
  if (!*this) return;
  const Field found = need_field(type(), name, false, "ZIJ");
  if (found.kind == 'Z') attach()->SetBooleanField(get(), found.id, value != 0);
  if (found.kind == 'I') attach()->SetIntField(get(), found.id, static_cast<jint>(value));
  if (found.kind == 'J') attach()->SetLongField(get(), found.id, value);
}

Object Object::static_field(std::string_view name) const {
  if (!*this) return {};
  initialise(*this);
  return adopt(
      attach()->GetStaticObjectField(as_class(*this), need_field(*this, name, true, "L[").id));
}

void Object::set_static(std::string_view name, const Object& value) const {
  if (!*this) return;
  initialise(*this);
  attach()->SetStaticObjectField(as_class(*this), need_field(*this, name, true, "L[").id,
                                 value.get());
}

}  // namespace cattery::core
