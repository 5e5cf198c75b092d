#pragma once

#include <cstdint>
#include <filesystem>
#include <forward_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "loaders/classpath/manifest.h"

namespace cattery::archive {
class Zip;
}

namespace cattery::classpath {

class Source;
struct Jar;

constexpr std::string_view kVersionsFolder = "META-INF/versions/";
constexpr std::uint64_t kLargestRead = 64 << 20;  // Of a class or a descriptor.

// A file or folder as a class loader sees it. It lives as long as its source.
struct ResourceEntry {
  const Source* source = nullptr;
  std::string_view path;  // Such as "com/shop/Cart.class". A folder's has no closing slash.
  std::uint64_t size = 0;
  std::uint32_t position = 0;  // Among the entries of its jar.
  std::int16_t release = 0;    // N if a multi-release jar stores it under META-INF/versions/N/.
  bool is_folder = false;

  // Throws std::runtime_error, naming the source, if the bytes are damaged, gone or too many.
  std::string read() const;
  // A file: or jar:file: URL.
  std::string url() const;
};

// One folder or jar of a class path, listed once. Immutable, so any thread may read it.
class Source {
 public:
  enum class Role {
    classes,     // WEB-INF/classes, or a folder of loose files.
    library,     // A jar in WEB-INF/lib, or in a shared folder.
    referenced,  // Named only by another jar's Class-Path.
  };

  // `java_version` is the runtime's, such as 17. Throws std::runtime_error.
  Source(std::filesystem::path location, std::string name, Role role, int java_version);
  Source(const Source&) = delete;
  ~Source();

  const std::filesystem::path& location() const { return location_; }
  // For messages: "WEB-INF/classes" or "WEB-INF/lib/guava-19.0.jar"; outside an app, the full path.
  const std::string& name() const { return name_; }
  Role role() const { return role_; }
  bool is_jar() const { return jar_ != nullptr; }
  bool is_signed() const;
  const Manifest& manifest() const;
  // The file: URL of the jar, or of the folder with a closing slash.
  const std::string& url() const { return url_; }
  // A hash of a jar's names, sizes and checksums, which is the same for a copy of it; 0 for a
  // folder.
  std::uint64_t fingerprint() const;

  // Sorted by path. A multi-release jar shows each path in the version that the runtime gets. What
  // it holds under META-INF/versions/ is listed there as well, so a scanner skips META-INF/.
  const std::vector<ResourceEntry>& entries() const { return entries_; }
  const ResourceEntry* find(std::string_view path) const;
  // Nothing if there is no such file. Throws as ResourceEntry::read does.
  std::optional<std::string> read(std::string_view path) const;

  // Null for a folder.
  const archive::Zip* zip() const;

 private:
  void list_folder();

  std::filesystem::path location_;
  std::string name_;
  Role role_;
  std::shared_ptr<const Jar> jar_;
  std::forward_list<std::string> paths_;  // Of a folder's entries.
  std::string url_;
  std::vector<ResourceEntry> entries_;
};

}  // namespace cattery::classpath
