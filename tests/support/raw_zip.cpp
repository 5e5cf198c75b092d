#include "tests/support/raw_zip.h"

#include <boost/crc.hpp>

namespace cattery::test {

std::string little(std::uint64_t value, int width) {
  std::string bytes;
  for (int i = 0; i < width; ++i) bytes += static_cast<char>(value >> (8 * i));
  return bytes;
}

std::string raw_zip(const std::vector<Raw>& entries, std::string before, bool wide) {
  std::string bytes = std::move(before);
  std::string directory;
  for (const Raw& entry : entries) {
    boost::crc_32_type crc;
    crc.process_bytes(entry.data.data(), entry.data.size());
    const std::string shared = little(20, 2) + little(entry.flags, 2) + little(0, 4) +
                               little(40 << 9 | 1 << 5 | 1, 2) + little(crc.checksum(), 4) +
                               little(entry.data.size(), 4) + little(entry.data.size(), 4) +
                               little(entry.name.size(), 2) + little(entry.extra.size(), 2);
    directory += "PK\1\2\24\3" + shared + little(0, 6) + little(entry.mode << 16, 4) +
                 little(bytes.size(), 4) + entry.name + entry.extra;
    bytes += "PK\3\4" + shared + entry.name + entry.extra + entry.data;
  }
  const std::size_t offset = bytes.size();
  bytes += directory;
  if (wide) {
    const std::size_t record = bytes.size();
    bytes += "PK\6\6" + little(44, 8) + little(45, 2) + little(45, 2) + little(0, 8) +
             little(entries.size(), 8) + little(entries.size(), 8) + little(directory.size(), 8) +
             little(offset, 8) + "PK\6\7" + little(0, 4) + little(record, 8) + little(1, 4);
  }
  return bytes + "PK\5\6" + little(0, 4) + little(entries.size(), 2) + little(entries.size(), 2) +
         little(directory.size(), 4) + little(wide ? 0xffffffff : offset, 4) + little(0, 2);
}

}  // namespace cattery::test
