#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace cattery::migration {

struct ConvertedJar {
  std::string bytes;                  // Empty if the jar needs no change.
  std::vector<std::string> warnings;  // Each starts with the name of an entry.
};

// Jars inside it are converted too. Its folder is used for scratch files. Throws archive::Error if
// it is damaged or unpacks beyond all reason, and std::system_error if a file cannot be written.
ConvertedJar convert_jar(const std::filesystem::path& jar);

}  // namespace cattery::migration
