#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "loaders/archive/zip.h"

namespace cattery::archive {

struct Limits {
  std::uint64_t bytes = std::uint64_t{8} << 30;  // Unpacked, in all.
  std::size_t entries = 1'000'000;
  std::size_t nesting = 100;  // Of folders.
  // Above `ratio_from` bytes, the whole may be at most `ratio` times the size of the archives.
  std::size_t ratio = 100;
  std::uint64_t ratio_from = std::uint64_t{256} << 20;

  bool operator==(const Limits&) const = default;
};

// Holds one archive, or several together, to the limits. The sizes that entries state will do,
// since reading holds them to those. Each call throws Error when a limit is passed.
class Budget {
 public:
  explicit Budget(const Limits& limits) : limits_(limits) {}

  // Before the archive's entries.
  void open(const Zip& zip);
  void spend(const Zip& zip, std::string_view path, std::uint64_t size);

 private:
  Limits limits_;
  std::size_t archives_ = 0;
  std::size_t entries_ = 0;
  std::uint64_t names_ = 0;
  std::uint64_t packed_ = 0;
  std::uint64_t unpacked_ = 0;
};

[[noreturn]] void refuse(const Zip& zip, std::string_view reason);

}  // namespace cattery::archive
