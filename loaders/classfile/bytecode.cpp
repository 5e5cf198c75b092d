#include "loaders/classfile/bytecode.h"

#include <array>

#include "loaders/classfile/reader.h"

namespace cattery::classfile {
namespace {

// By opcode: the letter of its Operands, then its name.
// clang-format off
constexpr std::array<std::string_view, 202> kOpcodes{
    "-nop", "-aconst_null", "-iconst_m1", "-iconst_0", "-iconst_1", "-iconst_2", "-iconst_3",
    "-iconst_4", "-iconst_5", "-lconst_0", "-lconst_1", "-fconst_0", "-fconst_1", "-fconst_2",
    "-dconst_0", "-dconst_1", "bbipush", "ssipush", "kldc", "cldc_w", "cldc2_w", "viload", "vlload",
    "vfload", "vdload", "vaload", "-iload_0", "-iload_1", "-iload_2", "-iload_3", "-lload_0",
    "-lload_1", "-lload_2", "-lload_3", "-fload_0", "-fload_1", "-fload_2", "-fload_3", "-dload_0",
    "-dload_1", "-dload_2", "-dload_3", "-aload_0", "-aload_1", "-aload_2", "-aload_3", "-iaload",
    "-laload", "-faload", "-daload", "-aaload", "-baload", "-caload", "-saload", "vistore",
    "vlstore", "vfstore", "vdstore", "vastore", "-istore_0", "-istore_1", "-istore_2", "-istore_3",
    "-lstore_0", "-lstore_1", "-lstore_2", "-lstore_3", "-fstore_0", "-fstore_1", "-fstore_2",
    "-fstore_3", "-dstore_0", "-dstore_1", "-dstore_2", "-dstore_3", "-astore_0", "-astore_1",
    "-astore_2", "-astore_3", "-iastore", "-lastore", "-fastore", "-dastore", "-aastore",
    "-bastore", "-castore", "-sastore", "-pop", "-pop2", "-dup", "-dup_x1", "-dup_x2", "-dup2",
    "-dup2_x1", "-dup2_x2", "-swap", "-iadd", "-ladd", "-fadd", "-dadd", "-isub", "-lsub", "-fsub",
    "-dsub", "-imul", "-lmul", "-fmul", "-dmul", "-idiv", "-ldiv", "-fdiv", "-ddiv", "-irem",
    "-lrem", "-frem", "-drem", "-ineg", "-lneg", "-fneg", "-dneg", "-ishl", "-lshl", "-ishr",
    "-lshr", "-iushr", "-lushr", "-iand", "-land", "-ior", "-lor", "-ixor", "-lxor", "iiinc",
    "-i2l", "-i2f", "-i2d", "-l2i", "-l2f", "-l2d", "-f2i", "-f2l", "-f2d", "-d2i", "-d2l", "-d2f",
    "-i2b", "-i2c", "-i2s", "-lcmp", "-fcmpl", "-fcmpg", "-dcmpl", "-dcmpg", "jifeq", "jifne",
    "jiflt", "jifge", "jifgt", "jifle", "jif_icmpeq", "jif_icmpne", "jif_icmplt", "jif_icmpge",
    "jif_icmpgt", "jif_icmple", "jif_acmpeq", "jif_acmpne", "jgoto", "jjsr", "vret", "ttableswitch",
    "llookupswitch", "-ireturn", "-lreturn", "-freturn", "-dreturn", "-areturn", "-return",
    "cgetstatic", "cputstatic", "cgetfield", "cputfield", "cinvokevirtual", "cinvokespecial",
    "cinvokestatic", "finvokeinterface", "finvokedynamic", "cnew", "anewarray", "canewarray",
    "-arraylength", "-athrow", "ccheckcast", "cinstanceof", "-monitorenter", "-monitorexit",
    "wwide", "mmultianewarray", "jifnull", "jifnonnull", "Jgoto_w", "Jjsr_w",
};
// clang-format on

void read_opcode(Reader& reader, Instruction& into) {
  const std::uint8_t opcode = reader.u1();
  if (opcode >= kOpcodes.size()) throw FormatError("a method has an unknown instruction");
  into.kind = static_cast<Operands>(kOpcodes[opcode].front());
  into.name = kOpcodes[opcode].substr(1);
}

std::int64_t s1(Reader& reader) { return static_cast<std::int8_t>(reader.u1()); }
std::int64_t s2(Reader& reader) { return static_cast<std::int16_t>(reader.u2()); }
std::int64_t s4(Reader& reader) { return static_cast<std::int32_t>(reader.u4()); }

std::vector<std::int64_t> read_switch(Reader& reader, const Instruction& instruction) {
  const std::int64_t here = instruction.offset;
  reader.bytes(3 - here % 4);
  std::vector<std::int64_t> operands{here + s4(reader)};
  if (instruction.kind == Operands::lookup_switch) {
    for (std::uint32_t left = reader.u4(); left > 0; --left) {
      operands.insert(operands.end(), {s4(reader), here + s4(reader)});
    }
    return operands;
  }
  const std::int64_t low = s4(reader);
  const std::int64_t high = s4(reader);
  if (high < low) throw FormatError("a switch ends before it starts");
  for (std::int64_t key = low; key <= high; ++key) {
    operands.insert(operands.end(), {key, here + s4(reader)});
  }
  return operands;
}

std::vector<std::int64_t> read_operands(Reader& reader, const Instruction& instruction) {
  switch (instruction.kind) {
    case Operands::slot:
      return {instruction.is_wide ? reader.u2() : reader.u1()};
    case Operands::increment:
      if (instruction.is_wide) return {reader.u2(), s2(reader)};
      return {reader.u1(), s1(reader)};
    case Operands::byte:
      return {s1(reader)};
    case Operands::short_value:
      return {s2(reader)};
    case Operands::array_type:
    case Operands::small_constant:
      return {reader.u1()};
    case Operands::constant:
      return {reader.u2()};
    case Operands::dimensions:
      return {reader.u2(), reader.u1()};
    case Operands::call:
      return {reader.u2(), reader.u2() >> 8};
    case Operands::branch:
      return {instruction.offset + s2(reader)};
    case Operands::far_branch:
      return {instruction.offset + s4(reader)};
    case Operands::table_switch:
    case Operands::lookup_switch:
      return read_switch(reader, instruction);
    default:
      return {};
  }
}

Instruction read_instruction(Reader& reader, std::size_t offset) {
  Instruction next;
  next.offset = offset;
  read_opcode(reader, next);
  if (next.kind == Operands::wide) {
    next.is_wide = true;
    read_opcode(reader, next);
    if (next.kind != Operands::slot && next.kind != Operands::increment) {
      throw FormatError("a method has a wide form of an instruction that has none");
    }
  }
  next.operands = read_operands(reader, next);
  return next;
}

// 0 where it varies.
constexpr std::uint8_t fixed_size(Operands kind) {
  switch (kind) {
    case Operands::none:
      return 1;
    case Operands::slot:
    case Operands::byte:
    case Operands::array_type:
    case Operands::small_constant:
      return 2;
    case Operands::increment:
    case Operands::short_value:
    case Operands::constant:
    case Operands::branch:
      return 3;
    case Operands::dimensions:
      return 4;
    case Operands::call:
    case Operands::far_branch:
      return 5;
    default:
      return 0;
  }
}

struct Shape {
  std::uint8_t size = 0;
  bool takes_constant = false;
};

constexpr auto kShapes = [] {
  std::array<Shape, 256> shapes{};
  for (std::size_t opcode = 0; opcode < kOpcodes.size(); ++opcode) {
    const auto kind = static_cast<Operands>(kOpcodes[opcode].front());
    shapes[opcode] = {fixed_size(kind), begin_with_constant(kind)};
  }
  return shapes;
}();

}  // namespace

std::vector<Instruction> decode(std::string_view code) {
  std::vector<Instruction> instructions;
  for (Reader reader(code); !reader.rest().empty();) {
    instructions.push_back(read_instruction(reader, code.size() - reader.rest().size()));
  }
  return instructions;
}

std::size_t instruction_size(std::string_view code, std::size_t offset) {
  const std::size_t left = code.size() - offset;
  const std::size_t size = kShapes[static_cast<std::uint8_t>(code[offset])].size;
  if (size != 0 && size <= left) return size;
  Reader reader(code.substr(offset));
  read_instruction(reader, offset);
  return left - reader.rest().size();
}

bool takes_constant(std::uint8_t opcode) { return kShapes[opcode].takes_constant; }

}  // namespace cattery::classfile
