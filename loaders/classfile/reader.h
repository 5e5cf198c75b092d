#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string_view>

namespace cattery::classfile {

// The bytes are not a well-formed class file.
class FormatError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A cursor over big-endian data that it does not own. A read past the end throws FormatError.
class Reader {
 public:
  explicit Reader(std::string_view data) : rest_(data) {}

  std::string_view bytes(std::size_t count) {
    if (count > rest_.size()) throw FormatError("it ends too early");
    std::string_view result = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return result;
  }

  std::uint8_t u1() { return number<std::uint8_t>(); }
  std::uint16_t u2() { return number<std::uint16_t>(); }
  std::uint32_t u4() { return number<std::uint32_t>(); }
  std::uint64_t u8() { return number<std::uint64_t>(); }

  std::string_view rest() const { return rest_; }

  void expect_end() const {
    if (!rest_.empty()) throw FormatError("it has bytes left over");
  }

 private:
  template <class Number>
  Number number() {
    Number value = 0;
    for (unsigned char byte : bytes(sizeof(Number))) value = value << 8 | byte;
    return value;
  }

  std::string_view rest_;
};

}  // namespace cattery::classfile
