#include "server/mapping/web_root.h"

#include <sys/stat.h>

#include <algorithm>
#include <map>

#include "server/http/fields.h"

namespace cattery::mapping {
namespace {

// It starts with '/', and ends with one if `path` does.
std::optional<std::string> normalise(std::string_view path) {
  if (path.find('\0') != std::string_view::npos) return std::nullopt;
  std::string normal;
  for (std::string_view rest = path; !rest.empty();) {
    const std::string_view segment = rest.substr(0, rest.find('/'));
    rest.remove_prefix(std::min(segment.size() + 1, rest.size()));
    if (segment == "..") {
      if (normal.empty()) return std::nullopt;
      normal.resize(normal.rfind('/'));
    } else if (!segment.empty() && segment != ".") {
      normal.append("/").append(segment);
    }
  }
  if (normal.empty() || path.ends_with('/')) normal += '/';
  return normal;
}

std::int64_t nanoseconds(const timespec& time) {
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

std::optional<Resource> resource_at(const std::string& tree, const std::string& path) {
  std::string file = tree + path;
  struct stat facts{};
  if (::stat(file.c_str(), &facts) != 0) return std::nullopt;
  if (!S_ISREG(facts.st_mode) && !S_ISDIR(facts.st_mode)) return std::nullopt;
  return Resource{.path = path,
                  .file = std::move(file),
                  .is_folder = S_ISDIR(facts.st_mode),
                  .size = static_cast<std::uint64_t>(facts.st_size),
                  .modified_ms = facts.st_mtim.tv_sec * 1000 + facts.st_mtim.tv_nsec / 1'000'000,
                  .written_ns = nanoseconds(facts.st_ctim),
                  .inode = facts.st_ino};
}

}  // namespace

bool is_private(std::string_view path) {
  const std::string_view first = path.substr(0, path.find('/', 1));
  return http::equals_ignoring_case(first, "/WEB-INF") ||
         http::equals_ignoring_case(first, "/META-INF");
}

WebRoot::WebRoot(const std::filesystem::path& root, const std::filesystem::path& resources)
    : trees_{root.string()} {
  std::error_code ignored;
  if (std::filesystem::is_directory(resources, ignored)) trees_.push_back(resources.string());
}

std::optional<Resource> WebRoot::find(std::string_view path) const {
  const auto normal = normalise(path);
  if (!normal) return std::nullopt;
  for (const std::string& tree : trees_) {
    if (auto resource = resource_at(tree, *normal)) return resource;
  }
  return std::nullopt;
}

std::vector<std::string> WebRoot::list(std::string_view path) const {
  const auto folder = normalise(std::string(path) + '/');
  if (!folder) return {};

  std::map<std::string, bool> is_folder;  // By name, so that the first tree's entry wins.
  for (const std::string& tree : trees_) {
    std::error_code error;
    for (std::filesystem::directory_iterator entry(tree + *folder, error), end; entry != end;
         entry.increment(error)) {
      is_folder.emplace(entry->path().filename(), entry->is_directory(error));
    }
  }
  std::vector<std::string> paths;
  paths.reserve(is_folder.size());
  for (const auto& [name, slash] : is_folder) paths.push_back(*folder + name + (slash ? "/" : ""));
  std::ranges::sort(paths);
  return paths;
}

std::optional<std::string> WebRoot::real_path(std::string_view path) const {
  if (auto resource = find(path)) return std::move(resource->file);
  const auto normal = normalise(path);
  if (!normal) return std::nullopt;
  return trees_.front() + *normal;
}

}  // namespace cattery::mapping
