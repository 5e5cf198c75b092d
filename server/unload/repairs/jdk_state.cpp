#include "server/unload/repairs/jdk_state.h"

#include <cstring>
#include <map>
#include <mutex>

#include "server/core/calls.h"
#include "server/core/fields.h"
#include "server/unload/heap.h"

namespace cattery::unload::repairs {
namespace {

// Remembered, because every pass and every start reads a hundred of these. The JDK's classes stay.
jfieldID static_field_id(const Object& type, const std::string& name, std::string_view field) {
  static std::mutex mutex;
  static auto& known = *new std::map<std::pair<std::string, std::string>, jfieldID>;
  const std::lock_guard lock(mutex);
  const auto [entry, is_new] = known.try_emplace({name, std::string(field)}, nullptr);
  if (!is_new) return entry->second;
  for (const core::Field& each : core::declared_fields(type)) {
    if (each.name == field && each.is_static && each.is_reference()) entry->second = each.id;
  }
  return entry->second;
}

}  // namespace

Object static_in_use(const std::string& type, std::string_view field) {
  const Object found = Object::class_in_use(type);
  jfieldID id = found ? static_field_id(found, type, field) : nullptr;
  if (!id) return {};
  return Object::adopt(core::attach()->GetStaticObjectField(static_cast<jclass>(found.get()), id));
}

std::vector<MapEntry> entries_of(const Object& map) {
  const core::Synchronized lock(map);
  std::vector<MapEntry> entries;
  for (const Object& entry : map.call("entrySet", "()Ljava/util/Set;").elements()) {
    entries.push_back({entry.call("getKey", "()Ljava/lang/Object;"),
                       entry.call("getValue", "()Ljava/lang/Object;")});
  }
  return entries;
}

std::vector<Object> values_of(const Object& map) {
  const core::Synchronized lock(map);
  return map.call("values", "()Ljava/util/Collection;").elements();
}

Object value_at(const Object& map, const Object& key) {
  return map.call("get", "(Ljava/lang/Object;)Ljava/lang/Object;", key);
}

void remove_key(const Object& map, const Object& key) {
  const core::Synchronized lock(map);
  map.call("remove", "(Ljava/lang/Object;)Ljava/lang/Object;", key);
}

void remove_element(const Object& collection, const Object& element) {
  collection.ask("remove", "(Ljava/lang/Object;)Z", element);
}

std::vector<Object> chained_entries(const Object& table) {
  std::vector<Object> entries;
  for (Object entry : table.elements()) {
    for (; entry; entry = entry.field("next")) entries.push_back(entry);
  }
  return entries;
}

Object app_part_of(const Object& object, Remains& remains) {
  if (remains.owns(object)) return object;
  const bool holds_many = object.is_a("java.util.Collection") || object.is_a("java.util.Map");
  return holds_many ? Object() : remains.wrapped_in(object);
}

std::string name_of(const Object& object) {
  return object.is_a("java.lang.Class") ? object.class_name() : object.type_name();
}

std::string_view overlap_advice(const Remains& remains) {
  if (!remains.circumstances.was_overlapped) return "";
  return " The new generation started while this was in place, and an app that adds it only if "
         "absent is now without it. Such an app needs deploy.strategy: stop-first.";
}

void call_into_app(Remains& remains, const std::function<void()>& call) {
  const Object thread =
      Object::class_named("java.lang.Thread").call_static("currentThread", "()Ljava/lang/Thread;");
  const Object before = thread.field("contextClassLoader");
  thread.set("contextClassLoader", remains.loader());
  try {
    call();
  } catch (const core::JavaError& error) {
    remains.report("The app's code threw while it was released: {}",
                   std::string_view(error.what(), std::strcspn(error.what(), "\n")));
  }
  thread.set("contextClassLoader", before);
}

std::vector<bool> held_by_others(const std::vector<Object>& objects, std::vector<Object> registries,
                                 Remains& remains) {
  std::vector<bool> held(objects.size(), true);
  if (objects.empty() || !remains.circumstances.may_walk_heap) return held;
  registries.push_back(remains.loader());
  for (const Object& type : loaded_classes()) {
    if (remains.owner_of_class(type) == Owner::app) registries.push_back(type);
  }
  return reachable_around(objects, registries);
}

}  // namespace cattery::unload::repairs
