#pragma once

#include "loaders/archive/zip.h"
#include "loaders/classpath/source.h"

namespace cattery::classpath {

// An open jar, and what a class loader sees in it. Immutable.
struct Jar {
  // Sources whose files are links to one another get the same Jar. Throws archive::Error.
  static std::shared_ptr<const Jar> open(const std::filesystem::path& file, int java_version);

  Jar(const std::filesystem::path& file, int java_version);

  archive::Zip zip;
  Manifest manifest;
  bool is_signed = false;
  std::uint64_t fingerprint = 0;
  std::vector<ResourceEntry> entries;  // As Source::entries(), but without a source.
};

}  // namespace cattery::classpath
