#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace cattery::linkage {

enum class Severity { error, warning };

enum class Kind {
  // What the JVM would throw.
  no_class_def_found,
  no_such_method,
  no_such_field,
  illegal_access,
  incompatible_class_change,
  abstract_method,
  instantiation,
  class_format,
  class_circularity,
  unsupported_class_version,
  loader_constraint,
  verify,  // A check finds only code that it cannot decode. The core finds the rest.
  class_cast,
  // What is amiss with the class path.
  duplicate_classes,
  two_versions,
  split_library,
  bundled_api,
};

// The error's simple name, such as "NoSuchMethodError", or else such as "DuplicateClasses".
std::string_view name_of(Kind kind);
std::string_view name_of(Severity severity);

// One conflict, however many references it breaks. Its text is UTF-8, and its names are binary.
struct Finding {
  Kind kind{};
  Severity severity = Severity::warning;
  std::string message{};  // The thing and the cause, as sentences on one line.
  std::string fix{};      // The way out, likewise.
  // The classes that would fail: the message's example first, then a few more.
  std::vector<std::string> callers{};
  // Sources, as classpath::Source names them. The JDK's is such as "JDK 17".
  std::string caller_source{};
  std::string target_source{};  // Empty if nothing holds the target.
  std::size_t count = 1;        // Of failing references, or of classes that two sources share.

  // "NoSuchMethodError: ", the message and the fix.
  std::string text() const;
};

struct Report {
  std::vector<Finding> findings;    // Errors first. The same app always gives the same order.
  std::size_t classes = 0;          // Of the app's, how many were read and checked.
  std::size_t absent_optional = 0;  // Classes that only libraries refer to, and nothing holds.
  bool is_abandoned = false;        // It was stopped early, and says nothing.

  std::size_t count(Severity severity) const;
};

}  // namespace cattery::linkage
