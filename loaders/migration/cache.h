#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "loaders/migration/jar.h"

namespace cattery::migration {

// Converted jars, by the content of their originals. Any number of threads may use one folder.
// It only saves time, so an entry that is damaged is a miss, and one that cannot be written is not
// kept.
class JarCache {
 public:
  explicit JarCache(std::filesystem::path folder, std::uint64_t most_bytes = 512 << 20)
      : folder_(std::move(folder)), most_bytes_(most_bytes) {}

  // Throws std::system_error if the jar cannot be read.
  static std::string key_of(const std::filesystem::path& jar);

  std::optional<ConvertedJar> find(const std::string& key) const;
  void keep(const std::string& key, const ConvertedJar& jar) const;
  // Removes what was used longest ago, until the rest fits.
  void trim() const;

 private:
  std::filesystem::path folder_;
  std::uint64_t most_bytes_;
};

}  // namespace cattery::migration
