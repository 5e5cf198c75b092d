#include "loaders/archive/checksum.h"

#include <libdeflate.h>

#include <fstream>
#include <vector>

namespace cattery::archive {

std::uint32_t checksum(std::string_view bytes) {
  return libdeflate_crc32(0, bytes.data(), bytes.size());
}

std::optional<std::uint32_t> checksum_of_file(const std::filesystem::path& file) {
  std::ifstream in(file, std::ios::binary);
  std::vector<char> piece(128 << 10);
  std::uint32_t crc = 0;
  while (in) {
    in.read(piece.data(), std::ssize(piece));
    crc = libdeflate_crc32(crc, piece.data(), in.gcount());
  }
  return in.eof() && !in.bad() ? std::optional(crc) : std::nullopt;
}

}  // namespace cattery::archive
