#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

namespace cattery::migration {

struct Conversion {
  std::size_t files = 0;   // Those that changed, outside jars.
  std::size_t jars = 0;    // Those that changed.
  std::size_t cached = 0;  // Of `jars`, those that the cache had.
  std::vector<std::string> warnings;

  // "12 files and 3 jars changed, 2 of the jars from the cache"
  std::string summary() const;
};

// Moves the app unpacked in `root` from javax.servlet to jakarta.servlet, in place. An index of it
// is out of date afterwards. `cache` is a folder that conversions share, also at the same time.
// Throws std::runtime_error naming the file, and then `root` is only fit to be removed.
Conversion convert(const std::filesystem::path& root, const std::filesystem::path& cache);

}  // namespace cattery::migration
