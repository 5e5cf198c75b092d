#include "loaders/archive/limits.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "loaders/archive/directory.h"

namespace cattery::archive {

void Budget::open(const Zip& zip) {
  ++archives_;
  packed_ += zip.size();
}

void Budget::spend(const Zip& zip, std::string_view path, std::uint64_t size) {
  const std::string_view it = archives_ > 1 ? "with the jars before it, it" : "it";
  if (++entries_ > limits_.entries) {
    refuse(zip, fmt::format("{} has more than {} entries. Keep bulk data outside the app, or raise "
                            "limits.archive_entries.",
                            it, limits_.entries));
  }
  if (std::cmp_greater(std::ranges::count(path, '/'), limits_.nesting)) {
    refuse(zip, fmt::format("it has folders nested more than {} deep, in {}. If that is intended, "
                            "raise limits.archive_nesting.",
                            limits_.nesting, path.substr(0, path.find('/'))));
  }
  names_ += path.size();
  if (names_ > kLargestDirectory) refuse(zip, fmt::format("{} has over 128 MB of names.", it));
  if (size > limits_.bytes - unpacked_) {
    refuse(zip, fmt::format("{} unpacks to more than {} bytes. Keep bulk data outside the app, or "
                            "raise limits.archive_size.",
                            it, limits_.bytes));
  }
  unpacked_ += size;
  if (unpacked_ > limits_.ratio_from && unpacked_ / limits_.ratio > packed_) {
    refuse(zip, fmt::format("{} unpacks to over {} times its size, as a zip bomb does. If that is "
                            "intended, raise limits.archive_ratio.",
                            it, limits_.ratio));
  }
}

void refuse(const Zip& zip, std::string_view reason) {
  throw Error(fmt::format("{} is refused: {}", zip.file().filename().string(), reason));
}

}  // namespace cattery::archive
