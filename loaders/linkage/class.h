#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "loaders/delegation/loader.h"
#include "loaders/linkage/jdk.h"
#include "loaders/linkage/outline.h"

namespace cattery::linkage {

struct Problem;

// The loader that defines a class.
enum class Layer { system, common, shared, app };

// A class file as one loader would define it. Two of them may have one name.
struct Class {
  Symbol name;
  Layer layer = Layer::system;
  const delegation::Loader* loader = nullptr;       // Null for the system's.
  const classpath::ResourceEntry* entry = nullptr;  // Likewise.
  const Jdk::Package* module = nullptr;             // Null outside the JDK.
  // What fails in it is an error: it lies in WEB-INF/classes, or a descriptor names it.
  bool is_own = false;
  bool is_named = false;

  enum class State { found, read, loading, loaded } state = State::found;
  Outline outline{};

  // Once it is loaded. With a failure, the rest is incomplete.
  const Problem* failure = nullptr;  // Its own, or that of a supertype.
  const Class* super = nullptr;
  std::vector<const Class*> interfaces{};
  int depth = 0;                    // The longest chain of supertypes above it.
  mutable std::size_t visited = 0;  // By which walk of the hierarchy, last.

  Access access() const { return outline.access; }
  const classpath::Source* source() const { return entry ? entry->source : nullptr; }
};

// A field or a method, with the class that declares it.
struct Declared {
  const Class* holder = nullptr;
  const Declaration* member = nullptr;

  explicit operator bool() const { return member != nullptr; }
  Access access() const { return member->access; }
};

// One reference that would fail, or one class that cannot be defined.
struct Problem {
  Kind kind{};
  const Class* caller = nullptr;
  // What follows the caller's name, such as "calls Cart.add(int), which cart.jar lacks". For an
  // absent class, only the verb.
  std::string claim{};
  const Class* target = nullptr;  // The other side, if there is one.
  Signature member{};             // Of the target, if it is about one.
  Symbol absent{};                // The class that nothing holds, or that two loaders define.
};

inline std::string_view package_of(std::string_view name) {
  const std::size_t slash = name.rfind('/');
  return name.substr(0, slash == std::string_view::npos ? 0 : slash);
}

}  // namespace cattery::linkage
