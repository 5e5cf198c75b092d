#include "server/descriptor/scan.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <future>

#include "loaders/archive/plan.h"
#include "loaders/classfile/annotation.h"
#include "loaders/classfile/names.h"
#include "loaders/classpath/cores.h"
#include "loaders/classpath/shared_cache.h"
#include "server/descriptor/scan_store.h"

namespace cattery::descriptor {
namespace {

std::unique_ptr<const Scan> scan_source(const classpath::Source& source) {
  auto scan = std::make_unique<Scan>();
  for (const classpath::ResourceEntry& entry : source.entries()) {
    const std::string_view path = entry.path;
    if (entry.is_folder || !path.ends_with(".class") || path.starts_with("META-INF/")) continue;
    if (archive::is_litter(path)) continue;
    try {
      ClassSummary summary = summarise(entry);
      if (classfile::path_of(summary.name) == path) scan->classes.push_back(std::move(summary));
    } catch (const std::runtime_error& error) {
      scan->damaged.push_back(fmt::format("{} ({})", path, error.what()));
    }
  }
  scan->classes.shrink_to_fit();
  return scan;
}

std::shared_ptr<const Scan> scan_or_recall(const classpath::Source& source,
                                           const std::filesystem::path& store) {
  if (!source.is_jar() || store.empty()) return scan_source(source);
  // By the open jar, not the file's name: a damaged copy can have a sound one's fingerprint.
  static auto& in_use = *new classpath::SharedCache<std::pair<const void*, std::string>, Scan>;
  const std::string name = scan_file_name(source);
  return in_use.get({source.zip(), name}, [&] {
    if (auto known = load_scan(store / name)) return known;
    auto scan = scan_source(source);
    if (scan->damaged.empty()) save_scan(store / name, *scan);
    return scan;
  });
}

}  // namespace

bool ClassSummary::has(std::string_view annotation) const {
  return std::ranges::count(annotations, annotation) > 0;
}

bool ClassSummary::has_anywhere(std::string_view annotation) const {
  return has(annotation) || std::ranges::count(member_annotations, annotation) > 0;
}

ClassSummary summarise(const classpath::ResourceEntry& entry) {
  if (entry.size > classpath::kLargestRead) throw classfile::FormatError("it is larger than 64 MB");
  std::string bytes = entry.read();
  classfile::ClassFile file = classfile::parse(bytes);
  auto add_types = [&](const auto& attributes, std::vector<std::string>& types) {
    for (classfile::Annotation& found : classfile::runtime_annotations(file.pool, attributes)) {
      if (std::ranges::count(types, found.type) == 0) types.push_back(std::move(found.type));
    }
  };

  ClassSummary summary;
  summary.name = classfile::binary_name(file.name);
  summary.super_name = classfile::binary_name(file.super_name);
  for (auto name : file.interfaces) summary.interfaces.push_back(classfile::binary_name(name));
  summary.is_annotation = file.is_annotation();
  add_types(file.attributes, summary.annotations);
  for (const auto& field : file.fields) add_types(field.attributes, summary.member_annotations);
  for (const auto& method : file.methods) add_types(method.attributes, summary.member_annotations);
  return summary;
}

std::vector<std::shared_ptr<const Scan>> scan_all(
    const std::vector<const classpath::Source*>& sources, const std::filesystem::path& store) {
  std::vector<std::shared_ptr<const Scan>> scans(sources.size());
  std::atomic<std::size_t> next = 0;
  auto work = [&] {
    for (std::size_t i = next++; i < sources.size(); i = next++) {
      scans[i] = scan_or_recall(*sources[i], store);
    }
  };
  std::size_t threads = std::min<std::size_t>({classpath::usable_cores(), sources.size(), 8});
  std::vector<std::future<void>> others;
  for (std::size_t i = 1; i < threads; ++i) others.push_back(std::async(std::launch::async, work));
  work();
  for (auto& other : others) other.get();
  return scans;
}

}  // namespace cattery::descriptor
