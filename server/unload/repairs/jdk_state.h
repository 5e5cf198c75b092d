#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "server/unload/remains.h"

// What the repairs of registries, defaults and caches have in common.
namespace cattery::unload::repairs {

// A static field of the JDK's. Null if its class is not in use, or this JDK has no such field.
Object static_in_use(const std::string& type, std::string_view field);

struct MapEntry {
  Object key;
  Object value;
};

// A copy, taken under the map's own monitor.
std::vector<MapEntry> entries_of(const Object& map);
std::vector<Object> values_of(const Object& map);
Object value_at(const Object& map, const Object& key);
void remove_key(const Object& map, const Object& key);
void remove_element(const Object& collection, const Object& element);

// The entries of a hash table whose buckets are chained through a field `next`.
std::vector<Object> chained_entries(const Object& table);

// As Ownership::wrapped_in, but null for a collection, which others may use too.
Object app_part_of(const Object& object, Remains& remains);

// The name of an object's class, or for a Class, its own.
std::string name_of(const Object& object);

// For a report on a thing that exists once in the process: under overlap, the new generation found
// it taken. Empty otherwise.
std::string_view overlap_advice(const Remains& remains);

// Runs a call that leads into the app's code, with the app's context loader. What it throws is
// reported, so that the rest is still repaired.
void call_into_app(Remains& remains, const std::function<void()>& call);

// For each object, whether something other than the app and `registries` refers to it. True when
// the heap may not be walked.
std::vector<bool> held_by_others(const std::vector<Object>& objects, std::vector<Object> registries,
                                 Remains& remains);

}  // namespace cattery::unload::repairs
