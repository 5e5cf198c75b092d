#pragma once

#include <vector>

#include "loaders/linkage/class.h"

// Searches among the supertypes of a class that has loaded: sections 5.4.3 and 5.4.6 of the JVM
// specification.
namespace cattery::linkage {

bool in_one_runtime_package(const Class& a, const Class& b);
// Through superclasses only. A class is its own subclass.
bool is_subclass(const Class& type, const Class& ancestor);
// Whether `user` may name `type`.
bool is_accessible(const Class& type, const Class& user);
// Whether a method of `subclass` with the same signature overrides `method`.
bool can_override(const Class& subclass, const Declared& method);

class Hierarchy {
 public:
  // `type` and each of its supertypes once, in the order in which fields are looked for.
  std::vector<const Class*> lineage(const Class& type);

  Declared resolve_field(const Class& type, const Signature& field);
  Declared resolve_method(const Class& type, const Signature& method);

  // What a call of the virtual `method` on an instance of `type` would run: one method, or none,
  // or default methods that conflict. An abstract method that hides the others is returned too.
  std::vector<Declared> select(const Class& type, const Signature& method);

 private:
  // Those with code, or else the abstract ones.
  std::vector<Declared> most_specific_of_interfaces(const Class& type, const Signature& method);

  std::size_t walks_ = 0;
};

}  // namespace cattery::linkage
