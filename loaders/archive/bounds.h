#pragma once

#include <cstdint>
#include <optional>

// Where in a file its zip lies. A launcher script may come first.
namespace cattery::archive {

struct Bounds {
  std::uint64_t start = 0;
  std::uint64_t length = 0;
  std::uint64_t directory = 0;  // From the start of the file.
  std::uint64_t directory_size = 0;
};

// Nothing if the open file has no zip directory of its own at its end.
std::optional<Bounds> find_bounds(int descriptor);

// Whether the open file begins as a zip does while it is being written.
bool begins_like_zip(int descriptor);

}  // namespace cattery::archive
