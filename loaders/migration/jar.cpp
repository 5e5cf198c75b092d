#include "loaders/migration/jar.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <unordered_map>

#include "loaders/archive/zip.h"
#include "loaders/classpath/manifest.h"
#include "loaders/migration/content.h"
#include "loaders/migration/files.h"
#include "loaders/migration/manifest.h"
#include "loaders/migration/names.h"

namespace cattery::migration {
namespace {

constexpr std::string_view kManifestName = "META-INF/MANIFEST.MF";
constexpr int kDeepestNesting = 3;
// For one jar with all that is nested in it.
constexpr std::uint64_t kMostUnpacked = std::uint64_t{2} << 30;

// These tell how a jar was built. They are no reason to rewrite it and lose its signature.
bool is_paperwork(std::string_view name) {
  constexpr std::array kStarts{"META-INF/maven/", "META-INF/LICENSE", "META-INF/NOTICE",
                               "META-INF/DEPENDENCIES"};
  return name == kManifestName || classpath::is_signature_file(name) ||
         name.ends_with("module-info.class") ||
         std::ranges::any_of(kStarts, [&](const char* start) { return name.starts_with(start); });
}

Audience audience_of_entry(std::string_view name) {
  const bool is_public =
      name.starts_with("META-INF/resources/") && !name.starts_with("META-INF/resources/WEB-INF/");
  return is_public ? Audience::visitors : Audience::app;
}

class JarConverter {
 public:
  JarConverter(const std::filesystem::path& jar, int depth, std::uint64_t& unpacked)
      : zip_(jar), depth_(depth), unpacked_(unpacked) {
    for (std::size_t index = 0; index < zip_.entries().size(); ++index) {
      positions_[zip_.entries()[index].name] = index;
    }
  }

  ConvertedJar convert() && {
    for (std::size_t index = 0; index < zip_.entries().size(); ++index) convert_entry(index);
    if (changes_.empty()) return {"", std::move(warnings_)};
    for (std::size_t index = 0; index < zip_.entries().size(); ++index) tidy_entry(index);
    const ScratchFile copy(zip_.file().parent_path());
    zip_.copy_to(copy.path(), changes_);
    return {read_bytes(copy.path()), std::move(warnings_)};
  }

 private:
  // Of two entries with one name the later counts, as it does for Java.
  bool is_shadowed(std::size_t index) const {
    return positions_.at(zip_.entries()[index].name) != index;
  }

  void convert_entry(std::size_t index) {
    const archive::Entry& entry = zip_.entries()[index];
    if (is_paperwork(entry.name) || is_shadowed(index)) return;
    const Audience audience = audience_of_entry(entry.name);
    const auto name = audience == Audience::app ? move_names(entry.name) : std::nullopt;
    // A library for both APIs has the file under both names, and knows best what Jakarta's holds.
    if (name && !positions_.emplace(*name, index).second) {
      changes_[index] = {""};
      return;
    }
    std::optional<std::string> content = new_content(index, audience);
    if (name || content) changes_[index] = {name.value_or(entry.name), std::move(content)};
  }

  void tidy_entry(std::size_t index) {
    const archive::Entry& entry = zip_.entries()[index];
    if (is_shadowed(index) || classpath::is_signature_file(entry.name)) {
      changes_[index] = {""};
    } else if (entry.name == kManifestName) {
      changes_[index] = {entry.name, convert_manifest(read(index))};
    }
  }

  std::optional<std::string> new_content(std::size_t index, Audience audience) {
    const archive::Entry& entry = zip_.entries()[index];
    if (audience == Audience::app && entry.name.ends_with(".jar")) return convert_nested(index);
    if (entry.size > kLargestContent) return std::nullopt;
    return convert_content(entry.name, read(index), audience, warnings_);
  }

  std::optional<std::string> convert_nested(std::size_t index) {
    if (depth_ == kDeepestNesting) return std::nullopt;
    const ScratchFile jar(zip_.file().parent_path());
    write_bytes(jar.path(), read(index));
    ConvertedJar nested;
    try {
      nested = JarConverter(jar.path(), depth_ + 1, unpacked_).convert();
    } catch (const archive::Error&) {
      // Most such jars are never opened, so this is no reason to refuse the app.
      nested.warnings = {"It is not converted, since it is damaged or too large."};
    }
    for (const std::string& warning : nested.warnings) {
      warnings_.push_back(fmt::format("{}: {}", zip_.entries()[index].name, warning));
    }
    if (nested.bytes.empty()) return std::nullopt;
    return std::move(nested.bytes);
  }

  std::string read(std::size_t index) {
    const std::uint64_t size = zip_.entries()[index].size;
    if (size > kMostUnpacked - unpacked_) {
      throw archive::Error(fmt::format(
          "It unpacks to more than {} bytes. Keep bulk data outside the app.", kMostUnpacked));
    }
    unpacked_ += size;
    return zip_.read(index);
  }

  archive::Zip zip_;
  int depth_;
  std::uint64_t& unpacked_;
  std::unordered_map<std::string, std::size_t> positions_;  // By old name and by new.
  std::map<std::size_t, archive::Change> changes_;
  std::vector<std::string> warnings_;
};

}  // namespace

ConvertedJar convert_jar(const std::filesystem::path& jar) {
  std::uint64_t unpacked = 0;
  return JarConverter(jar, 0, unpacked).convert();
}

}  // namespace cattery::migration
