#pragma once

#include <filesystem>
#include <string>
#include <string_view>

// Whole files. Failures are thrown as std::system_error, naming the file.
namespace cattery::migration {

std::string read_bytes(const std::filesystem::path& file);
void write_bytes(const std::filesystem::path& file, std::string_view bytes);

// A new, empty file in `folder` that is removed with this object, unless it has been renamed.
class ScratchFile {
 public:
  explicit ScratchFile(const std::filesystem::path& folder);
  ScratchFile(const ScratchFile&) = delete;
  ~ScratchFile();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace cattery::migration
