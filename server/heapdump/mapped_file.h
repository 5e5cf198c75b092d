#pragma once

#include <filesystem>
#include <span>

namespace cattery::heapdump {

// A whole file in memory. Its pages are the file's, so the system can drop them at any time.
class MappedFile {
 public:
  MappedFile() = default;
  // Throws std::system_error. What is written to the bytes is written to the file.
  explicit MappedFile(const std::filesystem::path& path);
  MappedFile& operator=(MappedFile&& other) noexcept;
  ~MappedFile();

  std::span<char> bytes() const { return bytes_; }

 private:
  std::span<char> bytes_;
};

}  // namespace cattery::heapdump
