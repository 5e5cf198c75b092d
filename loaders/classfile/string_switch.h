#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string_view>

#include "loaders/classfile/constant_pool.h"

// A switch on strings is compiled to one on their hash codes, which are numbers in the code.
namespace cattery::classfile {

// What String.hashCode() gives for a constant in modified UTF-8.
std::int32_t hash_code(std::string_view modified);

// Gives the cases of each such switch in a method's `code` their new hash codes. A case whose new
// code is there already stays. Throws FormatError.
void rehash_switches(std::span<char> code, const ConstantPool& pool,
                     const std::map<std::int32_t, std::int32_t>& new_codes);

}  // namespace cattery::classfile
