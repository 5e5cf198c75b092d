#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <string>
#include <vector>

namespace cattery::test {

// An entry with what a well-behaved writer would not put in it.
struct Raw {
  std::string name;
  std::string data;
  std::uint32_t mode = S_IFREG | 0644;
  std::string extra;
  std::uint16_t flags = 0;
};

std::string little(std::uint64_t value, int width);

// Stored entries, dated 2020-01-01 00:00. Offsets count from the start of `before`.
std::string raw_zip(const std::vector<Raw>& entries, std::string before = "", bool wide = false);

}  // namespace cattery::test
