#include "loaders/classfile/string_switch.h"

#include <bit>

#include "loaders/classfile/bytecode.h"
#include "loaders/classfile/reader.h"

namespace cattery::classfile {
namespace {

using NewCodes = std::map<std::int32_t, std::int32_t>;

std::int32_t read_int(Reader& reader) { return std::bit_cast<std::int32_t>(reader.u4()); }

char* write_int(char* at, std::int32_t value) {
  for (int shift = 24; shift >= 0; shift -= 8) *at++ = static_cast<char>(value >> shift);
  return at;
}

bool calls_hash_code(const ConstantPool& pool, std::uint16_t method) {
  const std::uint16_t member = Reader(pool.data(method, Tag::method_ref).substr(2)).u2();
  return pool.text(Reader(pool.data(member, Tag::name_and_type)).u2()) == "hashCode";
}

// Both start at the operand that follows the default target, which lies at `at`.

void pass_lookup_switch(Reader& reader, char* at, const NewCodes& new_codes) {
  std::map<std::int32_t, std::int32_t> targets;
  for (std::uint32_t left = reader.u4(); left > 0; --left) {
    const std::int32_t key = read_int(reader);
    targets.emplace(key, read_int(reader));
  }
  for (const auto& [old_code, new_code] : new_codes) {
    if (!targets.contains(old_code) || targets.contains(new_code)) continue;
    targets.emplace(new_code, targets.extract(old_code).mapped());
  }
  at += 4;
  for (const auto& [key, target] : targets) at = write_int(write_int(at, key), target);
}

// Strings that differ only in their last character have neighbouring codes, before and after.
void pass_table_switch(Reader& reader, char* at, const NewCodes& new_codes) {
  const std::int32_t low = read_int(reader);
  const std::int32_t high = read_int(reader);
  const std::int64_t span = std::int64_t{high} - low;
  if (!new_codes.contains(low) || !new_codes.contains(high)) return;
  if (std::int64_t{new_codes.at(high)} - new_codes.at(low) != span) return;
  write_int(write_int(at, new_codes.at(low)), new_codes.at(high));
}

}  // namespace

std::int32_t hash_code(std::string_view modified) {
  std::uint32_t hash = 0;
  for (Reader reader(modified); !reader.rest().empty();) {
    const std::uint8_t lead = reader.u1();
    const int length = std::countl_one(lead);
    std::uint32_t unit = lead & (0x7fU >> length);
    for (int i = 1; i < length; ++i) unit = unit << 6 | (reader.u1() & 0x3fU);
    hash = hash * 31 + unit;
  }
  return std::bit_cast<std::int32_t>(hash);
}

void rehash_switches(std::span<char> code, const ConstantPool& pool, const NewCodes& new_codes) {
  const std::string_view bytes(code.data(), code.size());
  bool follows_hash = false;
  for (const Instruction& instruction : decode(bytes)) {
    if (follows_hash && instruction.is_switch()) {
      const std::size_t after_default = instruction.offset / 4 * 4 + 8;
      Reader reader(bytes.substr(after_default));
      const auto pass =
          instruction.kind == Operands::table_switch ? pass_table_switch : pass_lookup_switch;
      pass(reader, code.data() + after_default, new_codes);
    }
    follows_hash =
        instruction.name == "invokevirtual" && calls_hash_code(pool, instruction.operands.front());
  }
}

}  // namespace cattery::classfile
