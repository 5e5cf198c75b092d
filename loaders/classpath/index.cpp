#include "loaders/classpath/index.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/url/pct_string_view.hpp>
#include <set>
#include <sstream>

#include "loaders/archive/plan.h"

namespace cattery::classpath {
namespace {

namespace fs = std::filesystem;

fs::path tidy(const fs::path& path) {
  const fs::path normal = fs::absolute(path).lexically_normal();
  return normal.has_filename() ? normal : normal.parent_path();
}

// Gathers sources in search order, each once.
class SourceList {
 public:
  // What is inside `root` is named relative to it, and refers to nothing outside it.
  SourceList(fs::path root, int java_version, const archive::Limits& limits = {})
      : root_(std::move(root)), java_version_(java_version), budget_(limits) {}

  void add(const fs::path& location, Source::Role role) {
    std::error_code error;
    if (!fs::exists(location, error) || !seen_.insert(location).second) return;
    const std::string name = is_inside(location) ? location.lexically_relative(root_) : location;
    try {
      sources_.push_back(std::make_unique<Source>(location, name, role, java_version_));
    } catch (const archive::Error& failure) {
      // Builds put all sorts of files in Class-Path, and Java passes over those that are no jars.
      if (role == Source::Role::referenced) return;
      fail_on_jar(name, failure);
    }
    if (is_inside(location) && sources_.back()->is_jar()) charge(*sources_.back());
  }

  void add_jars_in(const fs::path& folder) {
    if (!fs::is_directory(folder)) return;
    std::set<fs::path> jars;
    for (const fs::path& found : fs::directory_iterator(folder)) {
      if (found.extension() == ".jar" && !archive::is_litter(found.filename().native())) {
        jars.insert(found);
      }
    }
    for (const fs::path& jar : jars) add(jar, Source::Role::library);
  }

  void add_location(const fs::path& location) {
    add(location, fs::is_directory(location) ? Source::Role::classes : Source::Role::library);
    add_jars_in(location);
  }

  std::vector<std::unique_ptr<const Source>> finish() && {
    for (std::size_t i = 0; i < sources_.size(); ++i) add_referenced_by(*sources_[i]);
    return std::move(sources_);
  }

 private:
  // No longer an archive::Incomplete: whatever holds this jar has arrived in full.
  [[noreturn]] static void fail_on_jar(const fs::path& name, const archive::Error& failure) {
    throw std::runtime_error(fmt::format("{}/{}", name.parent_path().string(), failure.what()));
  }

  // Scanning and converting unpack what is in a jar.
  void charge(const Source& jar) try {
    const archive::Zip& zip = *jar.zip();
    budget_.open(zip);
    for (const archive::Entry& entry : zip.entries()) budget_.spend(zip, entry.name, entry.size);
  } catch (const archive::Error& failure) {
    fail_on_jar(jar.name(), failure);
  }

  bool is_inside(const fs::path& location) const {
    return !root_.empty() && location.native().starts_with((root_ / "").native());
  }

  void add_referenced_by(const Source& jar) {
    std::istringstream urls{std::string(jar.manifest().main("Class-Path"))};
    for (std::string url; urls >> url;) {
      if (url.starts_with("file:")) url.erase(0, 5);
      const auto path = boost::urls::make_pct_string_view(url);
      if (!path) continue;
      const fs::path location = tidy(jar.location().parent_path() / path->decode());
      if (is_inside(location) || !is_inside(jar.location())) {
        add(location, Source::Role::referenced);
      }
    }
  }

  fs::path root_;
  int java_version_;
  archive::Budget budget_;
  std::set<fs::path> seen_;
  std::vector<std::unique_ptr<const Source>> sources_;
};

}  // namespace

std::shared_ptr<const ClassPathIndex> ClassPathIndex::of_app(const fs::path& root, int java_version,
                                                             const std::vector<fs::path>& extra,
                                                             const archive::Limits& limits) {
  const fs::path top = tidy(root);
  SourceList list(top, java_version, limits);
  for (const fs::path& location : extra) {
    if (!fs::exists(location)) {
      throw std::runtime_error(fmt::format(
          "{} does not exist. Create it, or take it out of loader.extra.", location.string()));
    }
    list.add_location(tidy(location));
  }
  list.add(top / "WEB-INF/classes", Source::Role::classes);
  list.add_jars_in(top / "WEB-INF/lib");
  return std::shared_ptr<const ClassPathIndex>(new ClassPathIndex(std::move(list).finish()));
}

std::shared_ptr<const ClassPathIndex> ClassPathIndex::of_locations(
    const std::vector<fs::path>& locations, int java_version) {
  SourceList list({}, java_version);
  for (const fs::path& location : locations) list.add_location(tidy(location));
  return std::shared_ptr<const ClassPathIndex>(new ClassPathIndex(std::move(list).finish()));
}

ClassPathIndex::ClassPathIndex(std::vector<std::unique_ptr<const Source>> sources)
    : sources_(std::move(sources)) {
  std::size_t count = 0;
  for (const auto& source : sources_) count += source->entries().size();
  winners_.resize(count + count / 2 + 1);
  for (const auto& source : sources_) {
    for (const ResourceEntry& entry : source->entries()) {
      const ResourceEntry*& winner = winners_[slot_of(entry.path)];
      if (winner) shadowed_[entry.path].push_back(&entry);
      if (!winner) winner = &entry;
    }
  }
}

std::size_t ClassPathIndex::slot_of(std::string_view path) const {
  std::size_t slot = std::hash<std::string_view>()(path) % winners_.size();
  while (winners_[slot] && winners_[slot]->path != path) slot = (slot + 1) % winners_.size();
  return slot;
}

const ResourceEntry* ClassPathIndex::find(std::string_view path) const {
  return winners_[slot_of(path)];
}

bool ClassPathIndex::has_shadowed_classes() const {
  return std::ranges::any_of(shadowed_, [](const auto& each) {
    return each.first.ends_with(".class") && !each.first.ends_with("module-info.class");
  });
}

std::vector<const ResourceEntry*> ClassPathIndex::find_all(std::string_view path) const {
  const ResourceEntry* winner = find(path);
  if (!winner) return {};
  std::vector<const ResourceEntry*> all{winner};
  if (const auto rest = shadowed_.find(path); rest != shadowed_.end()) {
    all.insert(all.end(), rest->second.begin(), rest->second.end());
  }
  return all;
}

}  // namespace cattery::classpath
