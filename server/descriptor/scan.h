#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "loaders/classpath/source.h"

namespace cattery::descriptor {

// What is kept of a class file after a scan. Names are binary names.
struct ClassSummary {
  std::string name;
  std::string super_name;
  std::vector<std::string> interfaces;
  std::vector<std::string> annotations;         // The types of those on the class itself.
  std::vector<std::string> member_annotations;  // And of those on its fields and methods.
  bool is_annotation = false;

  bool has(std::string_view annotation) const;
  bool has_anywhere(std::string_view annotation) const;
};

struct Scan {
  std::vector<ClassSummary> classes;  // Without those stored under another name than their own.
  std::vector<std::string> damaged;   // Each file that could not be read, with the cause.
};

// Throws std::runtime_error if the file is damaged.
ClassSummary summarise(const classpath::ResourceEntry& entry);

// One scan for each source, made in parallel. The folder `store`, unless it is empty, keeps them by
// the jars' content, so a redeploy, a restart or another app reads none of those jars again.
std::vector<std::shared_ptr<const Scan>> scan_all(
    const std::vector<const classpath::Source*>& sources, const std::filesystem::path& store);

}  // namespace cattery::descriptor
