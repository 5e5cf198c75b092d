#include "loaders/linkage/library.h"

#include <algorithm>
#include <cctype>
#include <sstream>

namespace cattery::linkage {
namespace {

using classpath::ResourceEntry;

// "guava-33.0-jre" is version "33.0-jre" of "guava".
Library from_file_name(const std::string& stem) {
  for (std::size_t dash = stem.find('-'); dash != std::string::npos;) {
    const std::size_t digits_end = stem.find_first_not_of("0123456789", dash + 1);
    const bool is_version = std::isdigit(static_cast<unsigned char>(stem[dash + 1])) &&
                            (digits_end == std::string::npos || stem[digits_end] == '.');
    if (is_version) return {stem.substr(0, dash), stem.substr(dash + 1)};
    dash = stem.find('-', dash + 1);
  }
  return {stem, ""};
}

Library from_pom(const ResourceEntry& properties) {
  Library library;
  std::istringstream lines(properties.read());
  for (std::string line; lines >> line;) {
    const std::string value = line.substr(line.find('=') + 1);
    if (line.starts_with("artifactId=")) library.name = value;
    if (line.starts_with("version=")) library.version = value;
  }
  return library;
}

std::vector<Library> poms_in(const classpath::Source& jar) {
  constexpr std::string_view kFolder = "META-INF/maven/";
  constexpr std::uint64_t kLargest = 64 << 10;
  std::vector<Library> poms;
  auto entry =
      std::ranges::lower_bound(jar.entries(), kFolder, std::less<>(), &ResourceEntry::path);
  for (; entry != jar.entries().end() && entry->path.starts_with(kFolder); ++entry) {
    if (!entry->path.ends_with("/pom.properties") || entry->size > kLargest) continue;
    try {
      poms.push_back(from_pom(*entry));
    } catch (const std::runtime_error&) {
      return {};  // No app reads this file, so damage to it is no finding.
    }
  }
  return poms;
}

}  // namespace

Library library_of(const classpath::Source& jar) {
  Library named = from_file_name(jar.location().stem());
  // A jar also holds the poms of the libraries that were shaded into it.
  const std::vector<Library> poms = poms_in(jar);
  const auto own = std::ranges::find(poms, named.name, &Library::name);
  if (own != poms.end()) return *own;
  if (!named.version.empty()) return named;
  if (poms.size() == 1) return poms.front();

  for (const auto& [name, version] :
       {std::pair("Bundle-SymbolicName", "Bundle-Version"),
        std::pair("Implementation-Title", "Implementation-Version")}) {
    Library stated{std::string(jar.manifest().main(name)),
                   std::string(jar.manifest().main(version))};
    if (!stated.name.empty() && !stated.version.empty()) return stated;
  }
  return named;
}

}  // namespace cattery::linkage
