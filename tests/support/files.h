#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace cattery::test {

std::filesystem::path source_dir();
std::filesystem::path build_dir();

std::string read_file(const std::filesystem::path& path);
// Creates the folders above it.
void write_file(const std::filesystem::path& path, std::string_view content);

// A new, empty folder, removed with all that it holds.
class TempDir {
 public:
  TempDir();
  TempDir(const TempDir&) = delete;
  ~TempDir();

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

}  // namespace cattery::test
