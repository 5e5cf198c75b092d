#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cattery::mapping {

// Whether a canonical path is /WEB-INF or /META-INF, in any case, or lies below one of them.
bool is_private(std::string_view path);

struct Resource {
  std::string path;  // Canonical, from the app's root.
  std::string file;  // Where it is on disk.
  bool is_folder = false;
  std::uint64_t size = 0;
  std::int64_t modified_ms = 0;
  // When it was written here. Reproducible builds give every release the same `modified_ms`.
  std::int64_t written_ns = 0;
  std::uint64_t inode = 0;

  bool operator==(const Resource&) const = default;
};

// An app's files: the unpacked WAR, then its jars' META-INF/resources. It asks the disk each time,
// since an app may write there itself. Any thread may use it.
//
// Paths are decoded UTF-8 from the app's root. They need not be canonical; one that climbs out of
// the root, or holds a NUL, names nothing. Private files are found like any others.
class WebRoot {
 public:
  // `resources` need not exist.
  WebRoot(const std::filesystem::path& root, const std::filesystem::path& resources);

  // A plain file or a folder. A path that ends with '/' finds only a folder.
  std::optional<Resource> find(std::string_view path) const;

  // For getResourcePaths: the sorted, full paths of a folder's entries in both trees, with a '/'
  // after each folder. Empty if there is no such folder.
  std::vector<std::string> list(std::string_view path) const;

  // For getRealPath: where the file is, or else where in the unpacked WAR it would be.
  std::optional<std::string> real_path(std::string_view path) const;

 private:
  std::vector<std::string> trees_;
};

}  // namespace cattery::mapping
