#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "loaders/classfile/annotation.h"
#include "loaders/classpath/index.h"
#include "server/descriptor/scan.h"

namespace cattery::descriptor {

struct ScannedClass {
  const ClassSummary* summary;
  const classpath::Source* source;

  std::string place() const;  // "com.shop.Cart in WEB-INF/classes"
};

// The classes that an app can see, known from their files alone. A missing or damaged class is
// simply unknown, and so are the JDK's. For one thread; the indexes must outlive it.
class ClassCatalog {
 public:
  // `class_paths` are the app's, then its parents'. `scanned` are sources of the first.
  ClassCatalog(std::vector<const classpath::ClassPathIndex*> class_paths,
               const std::vector<const classpath::Source*>& scanned,
               const std::filesystem::path& scan_store);

  // Those of the scanned sources, in their order, without copies that another source shadows.
  const std::vector<ScannedClass>& scanned() const { return scanned_; }
  const std::vector<std::string>& warnings() const { return warnings_; }

  const ClassSummary* find(const std::string& name);
  // The class, then its superclasses as far as they are known.
  std::vector<const ClassSummary*> lineage(const std::string& name);
  // The names of all that the class extends or implements, however indirectly.
  std::vector<std::string_view> supertypes(const ClassSummary& summary);
  // Whether any of those has a name that starts with `prefix`.
  bool is_built_on(const std::string& name, std::string_view prefix);
  // The annotation of this type on the class itself, with its values.
  std::optional<classfile::Annotation> annotation(const std::string& name, std::string_view type);

 private:
  const classpath::ResourceEntry* locate(const std::string& name) const;

  std::vector<const classpath::ClassPathIndex*> class_paths_;
  std::vector<std::shared_ptr<const Scan>> scans_;
  std::vector<ScannedClass> scanned_;
  std::deque<ClassSummary> unscanned_;
  std::deque<std::string> other_names_;  // Than those of the scanned classes.
  // Null for an unknown class.
  boost::unordered_flat_map<std::string_view, const ClassSummary*, std::hash<std::string_view>>
      by_name_;
  std::vector<std::string> warnings_;
};

}  // namespace cattery::descriptor
