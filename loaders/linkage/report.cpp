#include "loaders/linkage/report.h"

#include <algorithm>
#include <array>

namespace cattery::linkage {

std::string_view name_of(Kind kind) {
  constexpr std::array kNames = {"NoClassDefFoundError",
                                 "NoSuchMethodError",
                                 "NoSuchFieldError",
                                 "IllegalAccessError",
                                 "IncompatibleClassChangeError",
                                 "AbstractMethodError",
                                 "InstantiationError",
                                 "ClassFormatError",
                                 "ClassCircularityError",
                                 "UnsupportedClassVersionError",
                                 "LinkageError",
                                 "VerifyError",
                                 "ClassCastException",
                                 "DuplicateClasses",
                                 "TwoVersions",
                                 "SplitLibrary",
                                 "BundledApi"};
  return kNames.at(static_cast<std::size_t>(kind));
}

std::string_view name_of(Severity severity) {
  return severity == Severity::error ? "error" : "warning";
}

std::string Finding::text() const {
  return std::string(name_of(kind)) + ": " + message + " " + fix;
}

std::size_t Report::count(Severity severity) const {
  return std::ranges::count(findings, severity, &Finding::severity);
}

}  // namespace cattery::linkage
