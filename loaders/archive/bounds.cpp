#include "loaders/archive/bounds.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <boost/endian/conversion.hpp>
#include <string>
#include <string_view>

namespace cattery::archive {
namespace {

constexpr std::string_view entry_mark = "PK\3\4";
constexpr std::string_view directory_mark = "PK\1\2";
constexpr std::string_view end_mark = "PK\5\6";
constexpr std::string_view end64_mark = "PK\6\6";
constexpr std::uint64_t end_size = 22;
constexpr std::uint64_t end64_size = 56 + 20;  // The record and its locator.
constexpr std::uint64_t longest_comment = 0xffff;
constexpr std::uint64_t longest_script = 64 << 10;

// Shorter than `count` where the file is.
std::string read_at(int descriptor, std::uint64_t offset, std::uint64_t count) {
  std::string bytes(count, '\0');
  const ssize_t got = pread(descriptor, bytes.data(), count, static_cast<off_t>(offset));
  bytes.resize(std::max<ssize_t>(got, 0));
  return bytes;
}

template <std::size_t width>
std::uint64_t number(std::string_view record, std::size_t offset) {
  return boost::endian::endian_load<std::uint64_t, width, boost::endian::order::little>(
      reinterpret_cast<const unsigned char*>(record.data() + offset));
}

// Where the zip starts whose end record is `record`, found at `position`.
std::optional<std::uint64_t> start_of(int descriptor, std::uint64_t position,
                                      std::string_view record) {
  std::uint64_t directory_size = number<4>(record, 12);
  std::uint64_t directory_offset = number<4>(record, 16);
  if (position >= end64_size) {
    const std::string wide = read_at(descriptor, position - end64_size, end64_size);
    if (wide.size() == end64_size && wide.starts_with(end64_mark)) {
      position -= end64_size;
      directory_size = number<8>(wide, 40);
      directory_offset = number<8>(wide, 48);
    }
  }
  if (directory_size > position || directory_offset > position - directory_size) return {};
  const std::uint64_t directory = position - directory_size;
  const std::uint64_t start = directory - directory_offset;
  if (directory_size == 0) return position == 0 ? std::optional(start) : std::nullopt;
  if (read_at(descriptor, directory, directory_mark.size()) != directory_mark) return {};

  // Half a WAR can end in a whole jar, but then the WAR's own entries come before that one's.
  const std::string before = read_at(descriptor, 0, std::min(start, longest_script));
  if (before.find(entry_mark) != std::string::npos) return {};
  return start;
}

}  // namespace

std::optional<Bounds> find_bounds(int descriptor) {
  struct stat status{};
  if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) return {};
  const auto size = static_cast<std::uint64_t>(status.st_size);
  const std::uint64_t tail_start = size - std::min(size, end_size + longest_comment);
  const std::string tail = read_at(descriptor, tail_start, size - tail_start);

  for (std::size_t at = tail.size(); at > 0;) {
    at = tail.rfind(end_mark, at - 1);
    if (at == std::string::npos) break;
    const std::string_view record = std::string_view(tail).substr(at);
    if (record.size() < end_size) continue;
    const std::uint64_t record_size = end_size + number<2>(record, 20);
    if (record.size() < record_size) continue;
    if (const auto start = start_of(descriptor, tail_start + at, record)) {
      return Bounds{*start, tail_start + at + record_size - *start};
    }
  }
  return {};
}

bool begins_like_zip(int descriptor) {
  const std::string head = read_at(descriptor, 0, 2);
  // Some copying programs set the size first, which fills the file with zeros.
  return std::ranges::any_of(std::initializer_list<std::string_view>{"PK", "#!", {"\0\0", 2}},
                             [&](std::string_view start) { return start.starts_with(head); });
}

}  // namespace cattery::archive
