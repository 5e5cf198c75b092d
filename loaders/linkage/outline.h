#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "loaders/linkage/report.h"
#include "loaders/linkage/symbols.h"

// What linking needs of a class file, in a tenth of its size.
namespace cattery::linkage {

struct Access {
  std::uint16_t flags = 0;

  bool is_public() const { return flags & 0x1; }
  bool is_private() const { return flags & 0x2; }
  bool is_protected() const { return flags & 0x4; }
  bool is_static() const { return flags & 0x8; }
  bool is_final() const { return flags & 0x10; }
  bool is_varargs() const { return flags & 0x80; }
  bool is_native() const { return flags & 0x100; }
  bool is_interface() const { return flags & 0x200; }
  bool is_abstract() const { return flags & 0x400; }
  // Whether a method can override, and be overridden.
  bool is_virtual() const { return !is_private() && !is_static(); }
};

// A field's descriptor never equals a method's, so this tells all the members of a class apart.
struct Signature {
  Symbol name;
  Symbol descriptor;

  bool operator==(const Signature&) const = default;
  std::uint32_t key() const { return name.hash() * 31 + descriptor.hash(); }
  bool is_method() const { return descriptor.text().starts_with('('); }
  bool is_initializer() const { return name.text().starts_with('<'); }
};

struct Declaration {
  Signature signature;
  std::uint32_t key = 0;  // The signature's.
  Access access;
  // Noted while references are resolved: an abstract method that nobody calls does no harm.
  mutable bool is_called = false;
  mutable bool is_called_by_app = false;
};

enum class Action : std::uint8_t {
  // In the order of their opcodes.
  get_static,
  put_static,
  get_field,
  put_field,
  invoke_virtual,
  invoke_special,
  invoke_static,
  invoke_interface,
  // These have no member.
  mention,
  instantiate,
  cast_system_loader,
  catch_type,
  implement,  // By a lambda. Its member is the interface's method.
};

// The handlers around an instruction.
struct Guard {
  std::uint16_t bits = 0;

  static Guard against(Kind kind) { return {static_cast<std::uint16_t>(1 << int(kind))}; }
  static Guard against_anything() { return {0x8000}; }
  bool expects(Kind kind) const { return bits & against(kind).bits; }
  bool swallows_anything() const { return bits & against_anything().bits; }
};

// A symbolic reference, and what code does with it.
struct Use {
  Symbol type;  // Never an array.
  Signature member{};
  Guard guard{};
  Action action = Action::mention;
  bool expects_interface = false;
  bool may_set_final = false;  // If the field is the class's own.
};

struct Defect {
  Kind kind{};
  std::string cause;
};

struct Outline {
  Symbol name;
  std::uint16_t major_version = 0;
  std::uint16_t minor_version = 0;
  Access access;
  Symbol super;
  std::vector<Symbol> interfaces;
  std::vector<Declaration> members;  // By key.
  Symbol nest_host;
  std::vector<Symbol> nest_members;
  std::optional<std::vector<Symbol>> permitted;  // The subclasses of a sealed class.
  std::vector<Use> uses;
  std::optional<Defect> defect;  // With one, only the versions count.

  const Declaration* find(const Signature& signature) const;
};

enum class Depth { declarations, uses };

Outline outline_of(std::string_view bytes, Symbols& symbols, Depth depth);

}  // namespace cattery::linkage
