#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "server/bridge/hot_swap.h"

namespace cattery::deploy {

inline constexpr std::uint64_t kLargestPatch = 256 << 20;

// The classes that a user hands in for a hot swap. Each goes by the name inside it, wherever its
// file lies.
struct PatchFiles {
  // Adds a class file, or those in a zip or below a folder. Messages call it `label`. Throws
  // Failure if it has no class, a damaged one, or one that differs from an earlier one of its name.
  void add(const std::filesystem::path& path, const std::string& label);

  bridge::ClassFiles classes;
  std::vector<std::string> others;  // The files among them that are no classes.
};

}  // namespace cattery::deploy
