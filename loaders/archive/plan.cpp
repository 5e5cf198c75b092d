#include "loaders/archive/plan.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <climits>
#include <ranges>

namespace cattery::archive {
namespace {

namespace fs = std::filesystem;

constexpr int kLongestChainOfLinks = 40;

bool leaves_top(const fs::path& normal) { return normal.is_absolute() || *normal.begin() == ".."; }

// Those whose keys start with `prefix`, which ends in a slash or is empty.
template <class Map>
auto all_below(const Map& map, const std::string& prefix) {
  if (prefix.empty()) return std::ranges::subrange(map.begin(), map.end());
  const std::string next = prefix.substr(0, prefix.size() - 1) + static_cast<char>('/' + 1);
  return std::ranges::subrange(map.lower_bound(prefix), map.lower_bound(next));
}

class Planner {
 public:
  Planner(const Zip& zip, Budget& budget) : zip_(zip), budget_(budget) { budget.open(zip); }

  void take(std::string_view name, std::size_t index) {
    const Entry& entry = zip_.entries()[index];
    const fs::path path = fs::path(name).lexically_normal();
    if (path.empty() || path == "." || path == "/") return;
    if (leaves_top(path)) {
      refuse(zip_, fmt::format("the entry {} would land outside its folder. Pack it again with "
                               "names that are relative to its top.",
                               entry.name));
    }
    if (is_litter(path.native())) return;
    if (!entry.is_link) return add(path, index);
    budget_.spend(zip_, path.native(), entry.size);
    links_[path] = target_of(path, index);
  }

  Plan finish() && {
    for (int pass = 0; !links_.empty(); ++pass) {
      if (pass == kLongestChainOfLinks) {
        refuse(zip_,
               fmt::format("the link {} leads in a circle. Remove it.", links_.begin()->first));
      }
      for (auto link = links_.begin(); link != links_.end();) {
        link = copy_if_settled(link->first, link->second) ? links_.erase(link) : std::next(link);
      }
    }
    for (const auto& [path, index] : plan_) {
      if (all_below(plan_, path + '/').empty()) continue;
      refuse(zip_, fmt::format("{} is both a file and a folder in it. Rename one of them.", path));
    }
    return std::move(plan_);
  }

 private:
  // The folders above it cost as much to make as those that have entries.
  void add(const std::string& path, std::size_t index) {
    budget_.spend(zip_, path, zip_.entries()[index].size);
    for (std::size_t end = path.size() - 1;
         end > 0 && (end = path.rfind('/', end - 1)) != path.npos;) {
      const std::string folder = path.substr(0, end + 1);
      if (!all_below(plan_, folder).empty()) break;
      budget_.spend(zip_, folder, 0);
    }
    plan_[path] = index;
  }

  // Without a closing slash.
  std::string target_of(const fs::path& link, std::size_t index) const {
    const Entry& entry = zip_.entries()[index];
    const fs::path text = entry.size < PATH_MAX ? zip_.read(index) : "/";
    const fs::path target = (link.parent_path() / text / ".").lexically_normal();
    if (leaves_top(target)) {
      refuse(zip_, fmt::format("the entry {} is a symbolic link that leads outside it. Pack the "
                               "file itself instead.",
                               entry.name));
    }
    return target.parent_path();
  }

  // It has to wait for the links on the way to its target, and for those below that.
  bool copy_if_settled(const std::string& link, const std::string& target) {
    const std::string folder = target.empty() ? "" : target + '/';
    if (!all_below(links_, folder).empty()) return false;
    for (std::size_t end = 0; (end = folder.find('/', end + 1)) != folder.npos;) {
      if (links_.contains(folder.substr(0, end))) return false;
    }
    if (const auto file = plan_.find(target); file != plan_.end()) add(link, file->second);
    const auto below = all_below(plan_, folder);
    for (const auto& [path, index] : Plan(below.begin(), below.end())) {
      add(link + path.substr(target.size()), index);
    }
    return true;
  }

  const Zip& zip_;
  Budget& budget_;
  Plan plan_;
  std::map<std::string, std::string> links_;
};

}  // namespace

Plan make_plan(const Zip& zip, std::string_view prefix, Budget& budget) {
  Planner planner(zip, budget);
  for (std::size_t index = 0; index < zip.entries().size(); ++index) {
    const std::string_view name = zip.entries()[index].name;
    if (name.starts_with(prefix)) planner.take(name.substr(prefix.size()), index);
  }
  return std::move(planner).finish();
}

bool is_litter(std::string_view path) {
  constexpr std::array<std::string_view, 5> kNames{"__MACOSX", ".DS_Store", "Thumbs.db",
                                                   "desktop.ini", "Desktop.ini"};
  return std::ranges::any_of(std::views::split(path, '/'), [&](const auto& part) {
    const std::string_view name(part.begin(), part.end());
    return name.starts_with("._") || std::ranges::count(kNames, name) > 0;
  });
}

}  // namespace cattery::archive
