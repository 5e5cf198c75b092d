#include "loaders/classfile/names.h"

#include <algorithm>

namespace cattery::classfile {
namespace {

constexpr unsigned kHighSurrogate = 0xA0;
constexpr unsigned kLowSurrogate = 0xB0;

bool starts_with_surrogate(std::string_view text, unsigned kind) {
  return text.size() >= 3 && text[0] == '\xED' && (text[1] & 0xF0) == kind;
}

unsigned surrogate_bits(std::string_view text) { return (text[1] & 0x0F) << 6 | (text[2] & 0x3F); }

}  // namespace

std::string to_utf8(std::string_view modified) {
  std::string result;
  result.reserve(modified.size());
  while (true) {
    auto special =
        std::ranges::find_if(modified, [](char c) { return c == '\xC0' || c == '\xED'; });
    result.append(modified.begin(), special);
    modified = {special, modified.end()};
    if (modified.empty()) return result;

    bool is_high = starts_with_surrogate(modified, kHighSurrogate);
    if (is_high && starts_with_surrogate(modified.substr(3), kLowSurrogate)) {
      unsigned code =
          0x10000 + (surrogate_bits(modified) << 10 | surrogate_bits(modified.substr(3)));
      result += static_cast<char>(0xF0 | code >> 18);
      for (int shift : {12, 6, 0}) result += static_cast<char>(0x80 | (code >> shift & 0x3F));
      modified.remove_prefix(6);
    } else if (is_high || starts_with_surrogate(modified, kLowSurrogate)) {
      result += "\uFFFD";
      modified.remove_prefix(3);
    } else if (modified.starts_with("\xC0\x80")) {
      result += '\0';
      modified.remove_prefix(2);
    } else {
      result += modified.front();
      modified.remove_prefix(1);
    }
  }
}

std::string binary_name(std::string_view internal_name) {
  std::string name = to_utf8(internal_name);
  std::ranges::replace(name, '/', '.');
  return name;
}

std::string type_name(std::string_view descriptor) {
  bool is_class = descriptor.starts_with('L') && descriptor.ends_with(';');
  return binary_name(is_class ? descriptor.substr(1, descriptor.size() - 2) : descriptor);
}

std::string path_of(std::string_view binary_name) {
  std::string path(binary_name);
  std::ranges::replace(path, '.', '/');
  return path + ".class";
}

}  // namespace cattery::classfile
