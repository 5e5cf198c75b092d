#include "loaders/classpath/source.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/url/encode.hpp>
#include <boost/url/rfc/unreserved_chars.hpp>
#include <fstream>
#include <sstream>
#include <system_error>

#include "loaders/classpath/jar.h"

namespace cattery::classpath {
namespace {

namespace fs = std::filesystem;

// '!' is escaped too, since "!/" ends the jar's part of a jar: URL.
std::string escaped(std::string_view path) {
  static constexpr auto kPlain =
      boost::urls::unreserved_chars + boost::urls::grammar::lut_chars("/$&'()*+,:@");
  return boost::urls::encode(path, kPlain);
}

}  // namespace

std::string ResourceEntry::read() const {
  if (size > kLargestRead) {
    throw std::runtime_error(fmt::format(
        "{} in {} is over 64 MB, the limit for a class or a descriptor.", path, source->name()));
  }
  if (source->is_jar()) return source->zip()->read(position);
  const std::ifstream in(source->location() / path, std::ios::binary);
  if (!in) {
    throw std::system_error(errno, std::generic_category(),
                            fmt::format("{}/{} cannot be read", source->name(), path));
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
      url_("file:" + escaped(location_.native())) {
  if (fs::is_directory(location_)) {
    if (!url_.ends_with('/')) url_ += '/';
    list_folder();
  } else {
    jar_ = Jar::open(location_, java_version);
    entries_ = jar_->entries;
  }
  for (ResourceEntry& entry : entries_) entry.source = this;
}

Source::~Source() = default;

void Source::list_folder() {
  entries_.push_back({.path = "", .is_folder = true});
  const std::size_t prefix = (location_ / "").native().size();
  const auto options = fs::directory_options::follow_directory_symlink |
                       fs::directory_options::skip_permission_denied;
  for (const auto& found : fs::recursive_directory_iterator(location_, options)) {
    std::error_code broken_link;
    const bool is_folder = found.is_directory(broken_link);
    if (!is_folder && !found.is_regular_file(broken_link)) continue;
    entries_.push_back({.path = paths_.emplace_front(found.path().native().substr(prefix)),
                        .size = is_folder ? 0 : found.file_size(),
                        .is_folder = is_folder});
  }
  std::ranges::sort(entries_, {}, &ResourceEntry::path);
}

const Manifest& Source::manifest() const {
  static const auto& none = *new Manifest;
  return jar_ ? jar_->manifest : none;
}

bool Source::is_signed() const { return jar_ && jar_->is_signed; }

std::uint64_t Source::fingerprint() const { return jar_ ? jar_->fingerprint : 0; }

const archive::Zip* Source::zip() const { return jar_ ? &jar_->zip : nullptr; }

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
