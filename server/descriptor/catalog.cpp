#include "server/descriptor/catalog.h"

#include <fmt/format.h>

#include <algorithm>

#include "loaders/classfile/names.h"

namespace cattery::descriptor {

std::string ScannedClass::place() const { return summary->name + " in " + source->name(); }

ClassCatalog::ClassCatalog(std::vector<const classpath::ClassPathIndex*> class_paths,
                           const std::vector<const classpath::Source*>& scanned,
                           const std::filesystem::path& scan_store)
    : class_paths_(std::move(class_paths)), scans_(scan_all(scanned, scan_store)) {
  std::size_t count = 0;
  for (const auto& scan : scans_) count += scan->classes.size();
  scanned_.reserve(count);
  by_name_.reserve(count);
  const bool has_copies = class_paths_.front()->has_shadowed_classes();
  for (std::size_t i = 0; i < scanned.size(); ++i) {
    for (const ClassSummary& summary : scans_[i]->classes) {
      const classpath::ResourceEntry* winner = has_copies ? locate(summary.name) : nullptr;
      if (has_copies && (!winner || winner->source != scanned[i])) continue;
      scanned_.push_back({&summary, scanned[i]});
      by_name_.emplace(summary.name, &summary);
    }
    if (const auto& damaged = scans_[i]->damaged; !damaged.empty()) {
      warnings_.push_back(fmt::format(
          "{} has {} damaged class file{} that could not be scanned for annotations: {}{}.",
          scanned[i]->name(), damaged.size(), damaged.size() == 1 ? "" : "s", damaged.front(),
          damaged.size() == 1 ? "" : " and others"));
    }
  }
}

const classpath::ResourceEntry* ClassCatalog::locate(const std::string& name) const {
  std::string path = classfile::path_of(name);
  for (const classpath::ClassPathIndex* index : class_paths_) {
    if (const classpath::ResourceEntry* entry = index->find(path)) return entry;
  }
  return nullptr;
}

const ClassSummary* ClassCatalog::find(const std::string& name) {
  if (const auto known = by_name_.find(name); known != by_name_.end()) return known->second;
  const auto known = by_name_.emplace(other_names_.emplace_back(name), nullptr).first;
  const classpath::ResourceEntry* entry = locate(name);
  if (!entry) return nullptr;
  try {
    return known->second = &unscanned_.emplace_back(summarise(*entry));
  } catch (const std::runtime_error&) {
    return nullptr;  // The JVM reports the damage if the class is ever loaded.
  }
}

// Both walks check for repeats, since class files that were compiled apart can form a cycle.
std::vector<const ClassSummary*> ClassCatalog::lineage(const std::string& name) {
  std::vector<const ClassSummary*> classes;
  for (const ClassSummary* next = find(name); next && std::ranges::count(classes, next) == 0;
       next = find(next->super_name)) {
    classes.push_back(next);
  }
  return classes;
}

std::vector<std::string_view> ClassCatalog::supertypes(const ClassSummary& summary) {
  std::vector<std::string_view> names;
  std::vector<const ClassSummary*> pending;
  auto add = [&](const std::string& name) {
    if (name.empty() || std::ranges::count(names, name) > 0) return;
    names.emplace_back(name);
    if (name.starts_with("java.")) return;
    if (const ClassSummary* supertype = find(name)) pending.push_back(supertype);
  };
  for (const ClassSummary* next = &summary;; pending.pop_back()) {
    add(next->super_name);
    std::ranges::for_each(next->interfaces, add);
    if (pending.empty()) return names;
    next = pending.back();
  }
}

bool ClassCatalog::is_built_on(const std::string& name, std::string_view prefix) {
  const ClassSummary* summary = find(name);
  return summary && std::ranges::any_of(supertypes(*summary), [&](std::string_view type) {
           return type.starts_with(prefix);
         });
}

std::optional<classfile::Annotation> ClassCatalog::annotation(const std::string& name,
                                                              std::string_view type) {
  const ClassSummary* summary = find(name);
  if (!summary || !summary->has(type)) return std::nullopt;
  std::string bytes = locate(name)->read();
  classfile::ClassFile file = classfile::parse(bytes);
  for (classfile::Annotation& found : classfile::runtime_annotations(file.pool, file.attributes)) {
    if (found.type == type) return std::move(found);
  }
  return std::nullopt;
}

}  // namespace cattery::descriptor
