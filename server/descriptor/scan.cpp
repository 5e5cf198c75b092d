#include "server/descriptor/scan.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <list>
#include <mutex>
#include <thread>

#include "loaders/classfile/annotation.h"
#include "loaders/classfile/names.h"

namespace cattery::descriptor {
namespace {

// Drops the jars that were used longest ago. Any thread may use it.
class ScanCache {
 public:
  // A multi-release jar shows other classes to another runtime, so its release is part of the key.
  using Key = std::pair<std::uint64_t, int>;

  std::shared_ptr<const Scan> find(const Key& key) {
    std::scoped_lock lock(mutex_);
    auto found = std::ranges::find(recent_, key, &Entry::first);
    if (found == recent_.end()) return nullptr;
    recent_.splice(recent_.begin(), recent_, found);
    return found->second;
  }

  void add(const Key& key, std::shared_ptr<const Scan> scan) {
    std::scoped_lock lock(mutex_);
    size_ += weight(*scan);
    recent_.emplace_front(key, std::move(scan));
    for (; size_ > kMostClasses; recent_.pop_back()) size_ -= weight(*recent_.back().second);
  }

 private:
  using Entry = std::pair<Key, std::shared_ptr<const Scan>>;
  static constexpr std::size_t kMostClasses = 100'000;

  // A jar without classes has to count too, or the list could grow without end.
  static std::size_t weight(const Scan& scan) { return scan.classes.size() + 10; }

  std::mutex mutex_;
  std::list<Entry> recent_;
  std::size_t size_ = 0;
};

std::shared_ptr<const Scan> scan_source(const classpath::Source& source) {
  auto scan = std::make_shared<Scan>();
  for (const classpath::ResourceEntry& entry : source.entries()) {
    const std::string& path = entry.path;
    if (entry.is_folder || !path.ends_with(".class") || path.starts_with("META-INF/")) continue;
    // macOS adds a ._ file of metadata beside each file that it archives.
    if (path.starts_with("._") || path.find("/._") != std::string::npos) continue;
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

std::shared_ptr<const Scan> scan_or_recall(const classpath::Source& source) {
  static ScanCache cache;
  if (!source.is_jar()) return scan_source(source);
  ScanCache::Key key{source.fingerprint(), 0};
  for (const auto& entry : source.entries()) key.second = std::max(key.second, entry.release);
  if (auto known = cache.find(key)) return known;
  auto scan = scan_source(source);
  // A damaged copy of a jar can have the same fingerprint as a sound one.
  if (scan->damaged.empty()) cache.add(key, scan);
  return scan;
}

}  // namespace

bool ClassSummary::has(std::string_view annotation) const {
  return std::ranges::count(annotations, annotation) > 0;
}

bool ClassSummary::has_anywhere(std::string_view annotation) const {
  return has(annotation) || std::ranges::count(member_annotations, annotation) > 0;
}

ClassSummary summarise(const classpath::ResourceEntry& entry) {
  if (entry.size > 64 << 20) throw classfile::FormatError("it is larger than 64 MB");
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
    const std::vector<const classpath::Source*>& sources) {
  std::vector<std::shared_ptr<const Scan>> scans(sources.size());
  std::atomic<std::size_t> next = 0;
  auto work = [&] {
    for (std::size_t i = next++; i < sources.size(); i = next++) {
      scans[i] = scan_or_recall(*sources[i]);
    }
  };
  std::size_t threads =
      std::min<std::size_t>({std::thread::hardware_concurrency(), sources.size(), 8});
  std::vector<std::future<void>> others;
  for (std::size_t i = 1; i < threads; ++i) others.push_back(std::async(std::launch::async, work));
  work();
  for (auto& other : others) other.get();
  return scans;
}

}  // namespace cattery::descriptor
