#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string_view>

#include "loaders/archive/zip.h"

namespace cattery::archive {

struct Limits {
  std::size_t entries = 500'000;
  std::uint64_t bytes = std::uint64_t{8} << 30;  // Unpacked, in all.
  // Above `ratio_from` bytes, the whole may be at most `ratio` times the size of the archive.
  std::uint64_t ratio = 100;
  std::uint64_t ratio_from = std::uint64_t{256} << 20;
};

// Puts an entry's file at `target`, whose folder exists: by calling `write`, or from elsewhere.
using Placer = std::function<void(const Entry&, const std::filesystem::path& target,
                                  const std::function<void()>& write)>;

// Unpacks `file` into `folder`, which is created and must hold nothing yet. Files keep their
// modification times. Throws Error before it writes anything if an entry is a link or would land
// outside the folder, or a limit is passed. After any other Error the caller removes the folder.
void extract(const std::filesystem::path& file, const std::filesystem::path& folder,
             const Limits& limits = {}, const Placer& place = {});

// The same for the entries below `prefix`, such as "META-INF/resources/", except that `folder` may
// hold files, and those stay as they are. Returns the limits that are left for further archives.
Limits extract_missing(const Zip& zip, std::string_view prefix, const std::filesystem::path& folder,
                       const Limits& limits = {}, const Placer& place = {});

}  // namespace cattery::archive
