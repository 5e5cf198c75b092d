#include "loaders/classpath/jar.h"

#include <sys/stat.h>

#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <charconv>
#include <tuple>

#include "loaders/archive/limits.h"
#include "loaders/classpath/shared_cache.h"

namespace cattery::classpath {
namespace {

// What `stored`, under META-INF/versions/, stands for on this runtime.
std::optional<ResourceEntry> versioned(const ResourceEntry& stored, int java_version) {
  if (!stored.path.starts_with(kVersionsFolder)) return {};
  ResourceEntry entry = stored;
  const char* end = stored.path.data() + stored.path.size();
  const char* rest =
      std::from_chars(stored.path.data() + kVersionsFolder.size(), end, entry.release).ptr;
  if (entry.release < 8 || entry.release > java_version || rest == end || *rest != '/') return {};
  entry.path = {rest + 1, end};
  if (entry.path == "META-INF" || entry.path.starts_with("META-INF/")) return {};
  return entry;
}

// Sorts by path and keeps one entry for each: a file's highest release, but a folder's lowest, so
// that whoever lists the folder finds the whole package.
void keep_winners(std::vector<ResourceEntry>& entries) {
  const auto rank = [](const ResourceEntry& entry) {
    return std::tuple(!entry.is_folder, entry.is_folder ? -entry.release : entry.release,
                      entry.position);
  };
  std::ranges::sort(entries, [&](const ResourceEntry& a, const ResourceEntry& b) {
    const int order = a.path.compare(b.path);
    return order != 0 ? order < 0 : rank(a) > rank(b);
  });
  const auto losers = std::ranges::unique(entries, {}, &ResourceEntry::path);
  entries.erase(losers.begin(), losers.end());
}

Manifest read_manifest(const archive::Zip& zip, std::size_t position) {
  if (zip.entries()[position].size > 16 << 20) {
    archive::refuse(zip, "its manifest is over 16 MB, which is more than Java reads.");
  }
  return Manifest(zip.read(position));
}

}  // namespace

std::shared_ptr<const Jar> Jar::open(const std::filesystem::path& file, int java_version) {
  // An open file keeps its inode, so no other can take its key. Its name is in its messages.
  using Key = std::tuple<dev_t, ino_t, off_t, std::time_t, long, std::string, int>;
  static auto& open_jars = *new SharedCache<Key, Jar>;
  const auto make = [&] { return std::make_unique<const Jar>(file, java_version); };
  struct stat facts{};
  if (::stat(file.c_str(), &facts) != 0) return make();
  return open_jars.get({facts.st_dev, facts.st_ino, facts.st_size, facts.st_mtim.tv_sec,
                        facts.st_mtim.tv_nsec, file.filename(), java_version},
                       make);
}

Jar::Jar(const std::filesystem::path& file, int java_version) : zip(file) {
  const std::vector<archive::Entry>& stored = zip.entries();
  std::size_t hash = 0;
  std::optional<std::size_t> manifest_at;
  entries.reserve(stored.size());
  for (std::uint32_t position = 0; position < stored.size(); ++position) {
    const archive::Entry& entry = stored[position];
    boost::hash_combine(hash, std::hash<std::string>()(entry.name));
    boost::hash_combine(hash, entry.size);
    boost::hash_combine(hash, entry.crc);
    if (entry.name == "META-INF/MANIFEST.MF") manifest_at = position;
    is_signed = is_signed || (entry.name.starts_with("META-INF/") && is_signature_file(entry.name));
    std::string_view path = entry.name;
    if (entry.is_folder()) path.remove_suffix(1);
    if (path.empty()) continue;
    entries.push_back(
        {.path = path, .size = entry.size, .position = position, .is_folder = entry.is_folder()});
  }
  fingerprint = hash;
  if (manifest_at) manifest = read_manifest(zip, *manifest_at);

  if (manifest.is_true("", "Multi-Release")) {
    for (std::size_t i = 0, count = entries.size(); i < count; ++i) {
      if (const auto entry = versioned(entries[i], java_version)) entries.push_back(*entry);
    }
  }
  keep_winners(entries);
}

}  // namespace cattery::classpath
