#include "loaders/classpath/source.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <boost/url/encode.hpp>
#include <boost/url/rfc/unreserved_chars.hpp>
#include <charconv>
#include <fstream>
#include <sstream>
#include <system_error>
#include <tuple>

#include "loaders/archive/zip.h"

namespace cattery::classpath {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kVersionsFolder = "META-INF/versions/";

// '!' is escaped too, since "!/" ends the jar's part of a jar: URL.
std::string escaped(const std::string& path) {
  static constexpr auto kPlain =
      boost::urls::unreserved_chars + boost::urls::grammar::lut_chars("/$&'()*+,:@");
  return boost::urls::encode(path, kPlain);
}

// What `stored`, under META-INF/versions/, stands for on this runtime.
std::optional<ResourceEntry> versioned(const ResourceEntry& stored, int java_version) {
  if (!stored.path.starts_with(kVersionsFolder)) return {};
  ResourceEntry entry = stored;
  const char* end = stored.path.data() + stored.path.size();
  const char* rest =
      std::from_chars(stored.path.data() + kVersionsFolder.size(), end, entry.release).ptr;
  if (entry.release < 8 || entry.release > java_version || *rest != '/') return {};
  entry.path.assign(rest + 1, end);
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

}  // namespace

std::string ResourceEntry::read() const {
  if (source->is_jar()) return source->zip()->read(position);
  const std::ifstream in(source->location() / path, std::ios::binary);
  if (!in) {
    throw std::runtime_error(fmt::format("{}/{} cannot be read: {}.", source->name(), path,
                                         std::generic_category().message(errno)));
  }
  std::ostringstream bytes;
  bytes << in.rdbuf();
  return std::move(bytes).str();
}

std::string ResourceEntry::url() const {
  const std::string own = escaped(path) + (is_folder && !path.empty() ? "/" : "");
  if (!source->is_jar()) return source->url() + own;
  if (release == 0) return fmt::format("jar:{}!/{}", source->url(), own);
  return fmt::format("jar:{}!/{}{}/{}", source->url(), kVersionsFolder, release, own);
}

Source::Source(fs::path location, std::string name, Role role, int java_version)
    : location_(std::move(location)),
      name_(std::move(name)),
      role_(role),
      url_("file:" + escaped(location_)) {
  if (fs::is_directory(location_)) {
    if (!url_.ends_with('/')) url_ += '/';
    list_folder();
  } else {
    list_jar(java_version);
  }
  keep_winners(entries_);
}

Source::~Source() = default;

void Source::list_folder() {
  entries_.push_back({.source = this, .path = "", .is_folder = true});
  const std::size_t prefix = (location_ / "").native().size();
  const auto options = fs::directory_options::follow_directory_symlink |
                       fs::directory_options::skip_permission_denied;
  for (const auto& found : fs::recursive_directory_iterator(location_, options)) {
    std::error_code broken_link;
    const bool is_folder = found.is_directory(broken_link);
    if (!is_folder && !found.is_regular_file(broken_link)) continue;
    entries_.push_back({.source = this,
                        .path = found.path().native().substr(prefix),
                        .is_folder = is_folder,
                        .size = is_folder ? 0 : found.file_size()});
  }
}

void Source::list_jar(int java_version) {
  zip_ = std::make_unique<archive::Zip>(location_);
  const std::vector<archive::Entry>& stored = zip_->entries();
  std::size_t hash = 0;
  entries_.reserve(stored.size());
  for (std::size_t position = 0; position < stored.size(); ++position) {
    const archive::Entry& entry = stored[position];
    boost::hash_combine(hash, entry.name);
    boost::hash_combine(hash, entry.size);
    boost::hash_combine(hash, entry.crc);
    if (entry.name == "META-INF/MANIFEST.MF") manifest_ = Manifest(zip_->read(position));
    std::string path = entry.name.substr(0, entry.name.size() - (entry.is_folder() ? 1 : 0));
    if (path.empty()) continue;
    entries_.push_back({this, std::move(path), entry.is_folder(), 0, entry.size, position});
  }
  fingerprint_ = hash;

  if (!manifest_.is_true("", "Multi-Release")) return;
  for (std::size_t i = 0, count = entries_.size(); i < count; ++i) {
    if (auto entry = versioned(entries_[i], java_version)) entries_.push_back(std::move(*entry));
  }
}

const ResourceEntry* Source::find(std::string_view path) const {
  const auto found = std::ranges::lower_bound(entries_, path, std::less<>(), &ResourceEntry::path);
  return found != entries_.end() && found->path == path ? &*found : nullptr;
}

std::optional<std::string> Source::read(std::string_view path) const {
  const ResourceEntry* entry = find(path);
  if (!entry || entry->is_folder) return {};
  return entry->read();
}

}  // namespace cattery::classpath
