#pragma once

#include <cstdint>
#include <functional>
#include <unordered_map>
#include <vector>

#include "server/core/object.h"

namespace cattery::unload {

using core::Object;

enum class Owner {
  jdk,
  server,     // Our own Java classes.
  shared,     // lib/, the common APIs and agents.
  app,        // The retired generation, and any loader beneath its own.
  other_app,  // Another generation of the same app too.
};

// Tells what in the heap is one retired generation's. It runs no Java code, so it may be used while
// another thread is suspended. It keeps the loader alive. Not for two threads at once.
class Ownership {
 public:
  explicit Ownership(Object loader);

  const Object& loader() const { return loader_; }

  Owner owner_of_class(const Object& type);
  // That of its class; for a Class or a ClassLoader, its own.
  Owner owner_of(const Object& object);
  bool owns(const Object& object) { return object && owner_of(object) == Owner::app; }

  // The app's object that `object` is, or that it wraps in the JDK's classes alone: a PrintStream
  // around the app's stream, or a Thread with the app's task. Otherwise null. Such a thing is the
  // app's to lose, unless it is a collection that others use too.
  Object wrapped_in(const Object& object);
  // The same, through shared libraries' objects and captured security contexts as well. Such a
  // thing pins the loader, and may well be somebody else's.
  Object pinned_by(const Object& object);
  // Whether `object` and all that it wraps are of the JDK's classes.
  bool is_all_jdk(const Object& object);

  // These searches end at threads, pools, weak references and other apps' objects, and after a few
  // thousand objects.

 private:
  enum class Shape { plain, array, context, class_object, loader, end };

  struct Type {
    Object type;
    Owner owner = Owner::jdk;
    Shape shape = Shape::plain;
    std::vector<jfieldID> references;
  };

  Owner owner_of_loader(const Object& loader);
  Type& describe(const Object& type);
  Shape shape_of(const Object& type) const;
  std::vector<Object> next_from(const Object& object, Type& type) const;
  Object search(const Object& start, bool everywhere, bool of_any_owner = false);

  Object loader_;
  Object platform_loader_;
  Object app_loader_type_;
  Object thread_type_;
  Object reference_type_;
  Object soft_reference_type_;
  std::vector<std::pair<Object, Shape>> shapes_;
  std::unordered_multimap<std::int32_t, Type> types_;
};

// The Runnable that a platform thread was given, if any.
Object task_of(const Object& thread);

}  // namespace cattery::unload
