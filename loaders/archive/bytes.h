#pragma once

#include <unistd.h>

#include <algorithm>
#include <boost/endian/conversion.hpp>
#include <cstdint>
#include <string>
#include <string_view>

// The raw records of a zip.
namespace cattery::archive {

constexpr std::string_view kEntryMark = "PK\3\4";
constexpr std::string_view kDirectoryMark = "PK\1\2";

// Shorter than `count` where the file is.
inline std::string read_at(int descriptor, std::uint64_t offset, std::uint64_t count) {
  std::string bytes(count, '\0');
  const ssize_t got = pread(descriptor, bytes.data(), count, static_cast<off_t>(offset));
  bytes.resize(std::max<ssize_t>(got, 0));
  return bytes;
}

// The caller has made sure that `record` is long enough.
template <std::size_t width>
std::uint64_t number(std::string_view record, std::size_t offset) {
  return boost::endian::endian_load<std::uint64_t, width, boost::endian::order::little>(
      reinterpret_cast<const unsigned char*>(record.data() + offset));
}

}  // namespace cattery::archive
