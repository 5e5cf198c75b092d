#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "loaders/archive/limits.h"
#include "loaders/classpath/source.h"

namespace cattery::classpath {

// Maps each path in a class path to the sources that hold it, in search order. Immutable once
// built, so any thread may read it. It owns its archives, which stay open until it is destroyed.
class ClassPathIndex {
 public:
  // Of the app unpacked in `root`: the `extra` locations as of_locations() lists them,
  // WEB-INF/classes, the jars of WEB-INF/lib by name, then what the manifests' Class-Path names;
  // for the app's own jars, only inside `root`. `java_version` is the runtime's, such as 17. Throws
  // std::runtime_error naming a jar that cannot be read or passes `limits`, or an extra location
  // that does not exist.
  static std::shared_ptr<const ClassPathIndex> of_app(
      const std::filesystem::path& root, int java_version,
      const std::vector<std::filesystem::path>& extra = {}, const archive::Limits& limits = {});

  // Of each location in turn: a jar, or a folder's loose files and then its jars by name. What
  // their Class-Path names comes last. A location that does not exist adds nothing.
  static std::shared_ptr<const ClassPathIndex> of_locations(
      const std::vector<std::filesystem::path>& locations, int java_version);

  // In search order.
  const std::vector<std::unique_ptr<const Source>>& sources() const { return sources_; }

  // The entry that wins for `path`, such as "com/shop/Cart.class", or nullptr.
  const ResourceEntry* find(std::string_view path) const;
  // The winner, then the copies that it shadows.
  std::vector<const ResourceEntry*> find_all(std::string_view path) const;
  // Whether two sources hold a class of one name.
  bool has_shadowed_classes() const;

 private:
  explicit ClassPathIndex(std::vector<std::unique_ptr<const Source>> sources);

  std::size_t slot_of(std::string_view path) const;

  std::vector<std::unique_ptr<const Source>> sources_;
  // A hash table with linear probing, at most two thirds full. Every app has one, so it is small.
  std::vector<const ResourceEntry*> winners_;
  std::unordered_map<std::string_view, std::vector<const ResourceEntry*>> shadowed_;
};

}  // namespace cattery::classpath
