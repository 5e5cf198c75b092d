#pragma once

#include <cstddef>
#include <cstdint>
#include <ctime>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace cattery::archive {

// what() names the archive by its file name, then the cause and the way out.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The file starts like a zip, or is empty, but lacks a zip's end: it may still be being copied.
class Incomplete : public Error {
 public:
  using Error::Error;
};

struct Entry {
  std::string name;        // UTF-8, with forward slashes. A folder's ends in one.
  std::uint64_t size = 0;  // Unpacked. Reading fails if the data turns out to be another size.
  std::uint32_t crc = 0;
  std::time_t modified = 0;
  bool is_link = false;

  bool is_folder() const { return name.ends_with('/'); }
};

// What becomes of an entry in a copy.
struct Change {
  std::string name;                      // Empty to leave the entry out.
  std::optional<std::string> content{};  // Nothing to keep it.
};

// An open zip, which may follow a launcher script. Any thread may use it. It holds a descriptor or
// two, and goes on reading the file that it opened after that has been renamed or deleted.
class Zip {
 public:
  // Throws Error, as do the reads.
  explicit Zip(const std::filesystem::path& file);
  ~Zip();

  const std::filesystem::path& file() const;
  std::uint64_t size() const;  // In bytes.
  const std::vector<Entry>& entries() const;

  // `index` is a position in entries(). An entry of 1 GiB or more can only be streamed.
  std::string read(std::size_t index) const;
  // `sink` must not use this Zip.
  void stream(std::size_t index, const std::function<void(std::string_view)>& sink) const;

  // Writes a new zip, with the entries in the same order. `changes` are by position; the other
  // entries are copied without being unpacked. No two entries may end up with one name.
  void copy_to(const std::filesystem::path& target,
               const std::map<std::size_t, Change>& changes) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// Whether `file` ends in a zip's directory. It reads only the two ends, and never throws.
bool is_complete_zip(const std::filesystem::path& file);

}  // namespace cattery::archive
