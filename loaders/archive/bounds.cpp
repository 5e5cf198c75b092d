#include "loaders/archive/bounds.h"

#include <sys/stat.h>

#include "loaders/archive/bytes.h"

namespace cattery::archive {
namespace {

constexpr std::string_view kEndMark = "PK\5\6";
constexpr std::string_view kEnd64Mark = "PK\6\6";
constexpr std::uint64_t kEndSize = 22;
constexpr std::uint64_t kEnd64Size = 56 + 20;  // The record and its locator.
constexpr std::uint64_t kLongestComment = 0xffff;
constexpr std::uint64_t kLongestScript = 64 << 10;

// Of the zip whose end record is `record`, found at `position`; but for its length.
std::optional<Bounds> bounds_of(int descriptor, std::uint64_t position, std::string_view record) {
  std::uint64_t directory_size = number<4>(record, 12);
  std::uint64_t directory_offset = number<4>(record, 16);
  if (position >= kEnd64Size) {
    const std::string wide = read_at(descriptor, position - kEnd64Size, kEnd64Size);
    if (wide.size() == kEnd64Size && wide.starts_with(kEnd64Mark)) {
      position -= kEnd64Size;
      directory_size = number<8>(wide, 40);
      directory_offset = number<8>(wide, 48);
    }
  }
  if (directory_size > position || directory_offset > position - directory_size) return {};
  const std::uint64_t directory = position - directory_size;
  const std::uint64_t start = directory - directory_offset;
  if (directory_size == 0) return position == 0 ? std::optional(Bounds()) : std::nullopt;
  if (read_at(descriptor, directory, kDirectoryMark.size()) != kDirectoryMark) return {};

  // Half a WAR can end in a whole jar, but then the WAR's own entries come before that one's.
  const std::string before = read_at(descriptor, 0, std::min(start, kLongestScript));
  if (before.find(kEntryMark) != std::string::npos) return {};
  return Bounds{.start = start, .directory = directory, .directory_size = directory_size};
}

}  // namespace

std::optional<Bounds> find_bounds(int descriptor) {
  struct stat status{};
  if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) return {};
  const auto size = static_cast<std::uint64_t>(status.st_size);
  const std::uint64_t tail_start = size - std::min(size, kEndSize + kLongestComment);
  const std::string tail = read_at(descriptor, tail_start, size - tail_start);

  for (std::size_t at = tail.size(); at > 0;) {
    at = tail.rfind(kEndMark, at - 1);
    if (at == std::string::npos) break;
    const std::string_view record = std::string_view(tail).substr(at);
    if (record.size() < kEndSize) continue;
    const std::uint64_t record_size = kEndSize + number<2>(record, 20);
    if (record.size() < record_size) continue;
    if (auto bounds = bounds_of(descriptor, tail_start + at, record)) {
      bounds->length = tail_start + at + record_size - bounds->start;
      return bounds;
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
