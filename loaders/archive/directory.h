#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "loaders/archive/bounds.h"
#include "loaders/archive/zip.h"

// Reads the usual entries of a zip without libzip, whose handle serves one thread at a time and
// takes several times as long to open. Any thread may call these, on one descriptor.
namespace cattery::archive {

// The zip contradicts itself. what() is only the cause.
class Damage : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

constexpr std::uint64_t kLargestDirectory = 128 << 20;
constexpr const char* kWrongSize = "its size is not the one that the directory gives";

// How an entry is stored.
struct Packing {
  std::uint64_t header = 0;  // Its offset in the file.
  std::uint64_t size = 0;
  enum class Method : std::uint8_t { stored, deflated, other } method = Method::other;
  bool has_legacy_name = false;  // Not ASCII, and not declared to be UTF-8.
};

struct Directory {
  std::vector<Entry> entries;
  std::vector<Packing> packings;
};

// These throw Damage.
Directory read_directory(int descriptor, const Bounds& bounds);
// For a stored or a deflated entry.
std::string unpack(int descriptor, const Entry& entry, const Packing& packing);

}  // namespace cattery::archive
