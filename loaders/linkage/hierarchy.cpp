#include "loaders/linkage/hierarchy.h"

#include <algorithm>

namespace cattery::linkage {
namespace {

Declared declared_in(const Class& type, const Signature& signature) {
  return {&type, type.outline.find(signature)};
}

// MethodHandle.invoke and its like take any descriptor.
Declared signature_polymorphic(const Class& type, Symbol name) {
  if (type.name.text() != "java/lang/invoke/MethodHandle" &&
      type.name.text() != "java/lang/invoke/VarHandle") {
    return {};
  }
  for (const Declaration& method : type.outline.members) {
    if (method.signature.name == name && method.access.is_native() && method.access.is_varargs()) {
      return {&type, &method};
    }
  }
  return {};
}

}  // namespace

bool in_one_runtime_package(const Class& a, const Class& b) {
  return a.loader == b.loader && package_of(a.name.text()) == package_of(b.name.text());
}

bool is_subclass(const Class& type, const Class& ancestor) {
  for (const Class* level = &type; level; level = level->super) {
    if (level == &ancestor) return true;
  }
  return false;
}

bool is_accessible(const Class& type, const Class& user) {
  if (!type.access().is_public()) return in_one_runtime_package(type, user);
  return !type.module || type.module->is_exported || user.module;
}

bool can_override(const Class& subclass, const Declared& method) {
  const Access access = method.access();
  return access.is_virtual() && (access.is_public() || access.is_protected() ||
                                 in_one_runtime_package(subclass, *method.holder));
}

std::vector<const Class*> Hierarchy::lineage(const Class& type) {
  constexpr std::size_t kUsual = 16;
  const std::size_t walk = ++walks_;
  std::vector<const Class*> all;
  std::vector<const Class*> waiting;
  all.reserve(kUsual);
  waiting.reserve(kUsual);
  for (const Class* level = &type; level; level = level->super) {
    for (waiting.push_back(level); !waiting.empty();) {
      const Class* next = waiting.back();
      waiting.pop_back();
      if (next->visited == walk) continue;
      next->visited = walk;
      all.push_back(next);
      waiting.insert(waiting.end(), next->interfaces.rbegin(), next->interfaces.rend());
    }
  }
  return all;
}

Declared Hierarchy::resolve_field(const Class& type, const Signature& field) {
  if (const Declared own = declared_in(type, field)) return own;
  for (const Class* holder : lineage(type)) {
    if (const Declared found = declared_in(*holder, field)) return found;
  }
  return {};
}

Declared Hierarchy::resolve_method(const Class& type, const Signature& method) {
  if (const Declared own = declared_in(type, method)) return own;
  if (method.is_initializer()) return {};
  if (const Declared found = signature_polymorphic(type, method.name)) return found;
  for (const Class* level = type.super; level; level = level->super) {
    const Declared found = declared_in(*level, method);
    // Of Object's methods, an interface has only the public ones.
    if (found && (!type.access().is_interface() || found.access().is_public())) return found;
  }
  const std::vector<Declared> inherited = most_specific_of_interfaces(type, method);
  return inherited.empty() ? Declared() : inherited.front();
}

std::vector<Declared> Hierarchy::select(const Class& type, const Signature& method) {
  for (const Class* level = &type; level; level = level->super) {
    const Declared found = declared_in(*level, method);
    if (found && found.access().is_virtual()) return {found};
  }
  return most_specific_of_interfaces(type, method);
}

std::vector<Declared> Hierarchy::most_specific_of_interfaces(const Class& type,
                                                             const Signature& method) {
  std::vector<Declared> found;
  for (const Class* holder : lineage(type)) {
    if (!holder->access().is_interface()) continue;
    const Declared candidate = declared_in(*holder, method);
    if (candidate && candidate.access().is_virtual()) found.push_back(candidate);
  }
  if (found.size() < 2) return found;

  for (const Declared& lower : std::vector(found)) {
    lineage(*lower.holder);
    std::erase_if(found, [&](const Declared& other) {
      return other.holder != lower.holder && other.holder->visited == walks_;
    });
  }
  const auto is_abstract = [](const Declared& one) { return one.access().is_abstract(); };
  if (!std::ranges::all_of(found, is_abstract)) std::erase_if(found, is_abstract);
  return found;
}

}  // namespace cattery::linkage
