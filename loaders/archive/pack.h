#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace cattery::archive {

// Writes a new zip of `files`, which are contents by name. Throws Error.
void pack(const std::map<std::string, std::string>& files, const std::filesystem::path& target);

}  // namespace cattery::archive
