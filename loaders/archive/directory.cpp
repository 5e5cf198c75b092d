#include "loaders/archive/directory.h"

#include <libdeflate.h>
#include <sys/stat.h>

#include <map>
#include <memory>
#include <utility>

#include "loaders/archive/bytes.h"
#include "loaders/archive/checksum.h"

namespace cattery::archive {
namespace {

constexpr std::size_t kRecordSize = 46;
constexpr std::size_t kHeaderSize = 30;
constexpr std::uint64_t kDeflatesBestRatio = 1032;

Packing::Method method_of(std::string_view record) {
  const bool is_encrypted = number<2>(record, 8) & 1;
  const std::uint64_t method = number<2>(record, 10);
  if (is_encrypted || (method != 0 && method != 8)) return Packing::Method::other;
  return method == 0 ? Packing::Method::stored : Packing::Method::deflated;
}

// The ordinary time of an entry has no zone.
std::time_t local_time(std::uint64_t stamp) {
  const auto bits = [&](int from, int count) {
    return static_cast<int>(stamp >> from & ((1U << count) - 1));
  };
  std::tm time{};
  time.tm_sec = bits(0, 5) * 2;
  time.tm_min = bits(5, 6);
  time.tm_hour = bits(11, 5);
  time.tm_mday = bits(16, 5);
  time.tm_mon = bits(21, 4) - 1;
  time.tm_year = bits(25, 7) + 80;
  time.tm_isdst = -1;
  return std::mktime(&time);
}

void apply_extra_fields(std::string_view fields, Entry& entry, Packing& packing) {
  constexpr std::uint64_t kWideNumbers = 1;
  constexpr std::uint64_t kExtendedTimestamp = 0x5455;
  while (fields.size() >= 4) {
    const std::uint64_t id = number<2>(fields, 0);
    std::string_view data = fields.substr(4, number<2>(fields, 2));
    fields.remove_prefix(4 + data.size());
    if (id == kExtendedTimestamp && data.size() >= 5 && (data[0] & 1) != 0) {
      entry.modified = static_cast<std::time_t>(number<4>(data, 1));
    }
    if (id != kWideNumbers) continue;
    for (std::uint64_t* value : {&entry.size, &packing.size, &packing.header}) {
      if (*value != 0xffffffff || data.size() < 8) continue;
      *value = number<8>(data, 0);
      data.remove_prefix(8);
    }
  }
}

std::string inflated(std::string_view packed, std::uint64_t size) {
  if (size > (packed.size() + 1) * kDeflatesBestRatio) throw Damage(kWrongSize);
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!inflater) throw std::bad_alloc();
  std::string bytes(size, '\0');
  const libdeflate_result result = libdeflate_deflate_decompress(
      inflater.get(), packed.data(), packed.size(), bytes.data(), bytes.size(), nullptr);
  if (result == LIBDEFLATE_SUCCESS) return bytes;
  throw Damage(result == LIBDEFLATE_BAD_DATA ? "it cannot be inflated" : kWrongSize);
}

}  // namespace

Directory read_directory(int descriptor, const Bounds& bounds) {
  constexpr std::uint64_t kUnix = 3;
  constexpr std::uint64_t kUtf8Flag = 0x800;
  if (bounds.directory_size > kLargestDirectory) throw Damage("its directory is over 128 MB");
  const std::string bytes = read_at(descriptor, bounds.directory, bounds.directory_size);
  if (bytes.size() != bounds.directory_size) throw Damage("its directory cannot be read");

  Directory directory;
  std::uint64_t packed = 0;
  // mktime looks at the zone's file on each call, and a jar's entries share a few times.
  std::map<std::uint64_t, std::time_t> times;
  for (std::string_view rest = bytes; !rest.empty();) {
    if (rest.size() < kRecordSize || !rest.starts_with(kDirectoryMark)) {
      throw Damage("its directory holds something other than entries");
    }
    const std::size_t name_size = number<2>(rest, 28);
    const std::size_t extra_size = number<2>(rest, 30);
    const std::size_t size = kRecordSize + name_size + extra_size + number<2>(rest, 32);
    if (size > rest.size()) throw Damage("its directory ends within an entry");

    const auto [time, is_new] = times.try_emplace(number<4>(rest, 12));
    if (is_new) time->second = local_time(time->first);
    Entry entry{.name = std::string(rest.substr(kRecordSize, name_size)),
                .size = number<4>(rest, 24),
                .crc = static_cast<std::uint32_t>(number<4>(rest, 16)),
                .modified = time->second,
                .is_link = number<1>(rest, 5) == kUnix && S_ISLNK(number<2>(rest, 40))};
    Packing packing{
        .header = number<4>(rest, 42),
        .size = number<4>(rest, 20),
        .method = method_of(rest),
        .has_legacy_name = (number<2>(rest, 8) & kUtf8Flag) == 0 &&
                           std::ranges::any_of(entry.name, [](char c) { return c & 0x80; })};
    apply_extra_fields(rest.substr(kRecordSize + name_size, extra_size), entry, packing);
    if (entry.name.find('\0') != std::string::npos) throw Damage("an entry's name holds a NUL");
    if (packing.header > bounds.length || packing.size > bounds.length - packing.header) {
      throw Damage("an entry lies outside it");
    }
    packed += packing.size;
    if (packed > bounds.length) throw Damage("its entries overlap, as in a zip bomb");
    packing.header += bounds.start;
    directory.entries.push_back(std::move(entry));
    directory.packings.push_back(packing);
    rest.remove_prefix(size);
  }
  return directory;
}

std::string unpack(int descriptor, const Entry& entry, const Packing& packing) {
  // Only the header knows how long it is. With room for the usual extra fields, one read does.
  constexpr std::size_t kUsualExtra = 64;
  std::string raw = read_at(descriptor, packing.header,
                            kHeaderSize + entry.name.size() + kUsualExtra + packing.size);
  if (raw.size() < kHeaderSize || !raw.starts_with(kEntryMark))
    throw Damage("its header is missing");
  std::size_t start = kHeaderSize + number<2>(raw, 26) + number<2>(raw, 28);
  if (start + packing.size > raw.size()) {
    raw = read_at(descriptor, packing.header + std::exchange(start, 0), packing.size);
  }
  const std::string_view packed = std::string_view(raw).substr(start, packing.size);

  const bool is_stored = packing.method == Packing::Method::stored || packed.empty();
  std::string bytes = is_stored ? std::string(packed) : inflated(packed, entry.size);
  if (bytes.size() != entry.size) throw Damage(kWrongSize);
  if (checksum(bytes) != entry.crc) throw Damage("CRC error");
  return bytes;
}

}  // namespace cattery::archive
