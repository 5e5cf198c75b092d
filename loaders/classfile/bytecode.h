#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

// A method's instructions: chapter 6 of the JVM specification.
namespace cattery::classfile {

// What follows an opcode. Each is the letter that stands for it in bytecode.cpp's table.
enum class Operands : char {
  none = '-',
  slot = 'v',       // Of a local variable.
  increment = 'i',  // A slot, and what to add.
  byte = 'b',
  short_value = 's',
  array_type = 'a',
  small_constant = 'k',
  constant = 'c',
  dimensions = 'm',  // A constant, and their number.
  call = 'f',        // A constant, and the size of an interface call's arguments or else 0.
  branch = 'j',
  far_branch = 'J',
  table_switch = 't',
  lookup_switch = 'l',
  wide = 'w',  // No decoded instruction has it: see `is_wide`.
};

// Whether the first operand is an index into the constant pool.
constexpr bool begin_with_constant(Operands kind) {
  return kind == Operands::small_constant || kind == Operands::constant ||
         kind == Operands::dimensions || kind == Operands::call;
}

struct Instruction {
  std::uint32_t offset = 0;
  std::string_view name;
  Operands kind = Operands::none;
  bool is_wide = false;
  // A branch's target is an offset in the method. A switch has its default target, and then each
  // key with its target.
  std::vector<std::int64_t> operands;

  bool is_switch() const {
    return kind == Operands::table_switch || kind == Operands::lookup_switch;
  }
  bool has_constant() const { return begin_with_constant(kind); }
};

// Throws FormatError.
std::vector<Instruction> decode(std::string_view code);

// For a scan that decodes only a few instructions: the size of the one at `offset`, which lies
// wholly within `code`. Throws FormatError.
std::size_t instruction_size(std::string_view code, std::size_t offset);

namespace opcode {
constexpr std::uint8_t kLdc = 18;
constexpr std::uint8_t kAload = 25;
constexpr std::uint8_t kAload0 = 42;
constexpr std::uint8_t kAstore = 58;
constexpr std::uint8_t kAstore0 = 75;
constexpr std::uint8_t kIreturn = 172;
constexpr std::uint8_t kReturn = 177;
constexpr std::uint8_t kGetstatic = 178;
constexpr std::uint8_t kInvokeinterface = 185;
constexpr std::uint8_t kNew = 187;
constexpr std::uint8_t kAthrow = 191;
constexpr std::uint8_t kCheckcast = 192;
constexpr std::uint8_t kInstanceof = 193;
}  // namespace opcode

bool takes_constant(std::uint8_t opcode);

}  // namespace cattery::classfile
