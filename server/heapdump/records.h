#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "loaders/classfile/reader.h"

// HPROF, the format of a 64-bit HotSpot's heap dumps. Bytes that break it throw FormatError.
namespace cattery::heapdump {

using classfile::FormatError;
using classfile::Reader;

using Id = std::uint64_t;  // Of an object, a symbol or a frame. Null is 0.

enum class Type : std::uint8_t { object = 2, boolean = 4, c16, f32, f64, i8, i16, i32, i64 };
std::size_t size_of(Type type);

enum class Shape : std::uint8_t { type = 0x20, instance, objects, primitives };

// An object in the dump.
struct Record {
  Shape shape = Shape::type;
  Id id = 0;
  Id type = 0;              // Of an instance or an array of objects.
  std::string_view values;  // An instance's fields, its own class's first, or an array's elements.
};

// The record that starts `bytes`. Of a class it gives only the id.
Record record_at(std::string_view bytes);

struct Field {
  Id name = 0;
  Type type = Type::object;
};

struct Class {
  Id name = 0;
  Id super = 0;
  Id loader = 0;
  Id signers = 0;
  Id domain = 0;
  std::vector<std::pair<Id, Id>> statics;  // Name and object.
  std::vector<Field> fields;
};

struct Frame {
  Id method = 0;
  Id file = 0;
  std::uint32_t class_serial = 0;
  std::int32_t line = 0;
};

struct Thread {
  Id object = 0;
  std::uint32_t trace = 0;
};

struct Root {
  // Where paths are equally short, the earlier kind says more.
  enum class Kind { running, local, jni_local, thread, jdk_class, monitor, jni_global, jvm };

  Kind kind = Kind::jvm;
  Id object = 0;
  std::uint32_t thread = 0;
  std::uint32_t depth = 0;
};

// All of a dump but its objects, so its size follows the classes and threads, and not the heap.
struct Outline {
  std::vector<std::pair<Id, std::string_view>> symbols;  // Sorted.
  std::unordered_map<Id, Class> classes;
  std::unordered_map<std::uint32_t, Id> classes_by_serial;
  std::unordered_map<Id, Frame> frames;
  std::unordered_map<std::uint32_t, std::vector<Id>> traces;
  std::unordered_map<std::uint32_t, Thread> threads;
  std::vector<Root> roots;  // By kind.

  std::string_view symbol(Id id) const;  // Empty if there is none.
};

// Reads `dump` once, and tells `on_object` the id and offset of each record.
Outline read_outline(std::string_view dump, const std::function<void(Id, std::size_t)>& on_object);

}  // namespace cattery::heapdump
