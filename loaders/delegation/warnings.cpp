#include "loaders/delegation/warnings.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace cattery::delegation {
namespace {

using classpath::ResourceEntry;
using Warnings = std::vector<std::string>;

constexpr std::size_t kMostOfAKind = 10;

// The classes that two sources have in common, by the names of the one that wins and of the other.
struct Overlap {
  std::size_t count = 0;
  std::string example;
};
using Overlaps = std::map<std::pair<std::string, std::string>, Overlap>;

bool is_class(const ResourceEntry& entry) {
  // module-info and package-info are the only class files with a hyphen.
  return entry.path.ends_with(".class") && !entry.path.ends_with("-info.class") &&
         !entry.path.starts_with("META-INF/");
}

void count_overlap(Overlaps& overlaps, const ResourceEntry& winner, const ResourceEntry& loser) {
  Overlap& overlap = overlaps[{winner.source->name(), loser.source->name()}];
  if (overlap.count++ == 0) overlap.example = class_of_path(winner.path);
}

void report(const Overlaps& overlaps, std::string_view advice, Warnings& warnings) {
  std::size_t reported = 0;
  for (const auto& [sources, overlap] : overlaps) {
    if (reported++ == kMostOfAKind) {
      warnings.push_back(fmt::format("{} more pairs of jars hold the same classes.",
                                     overlaps.size() - kMostOfAKind));
      return;
    }
    const std::string classes =
        overlap.count == 1 ? overlap.example
                           : fmt::format("{} classes, such as {}", overlap.count, overlap.example);
    warnings.push_back(fmt::format("{0} and {1} both hold {2}; the app gets the copy in {0}. {3}",
                                   sources.first, sources.second, classes, advice));
  }
}

void report_bundled_api(const Loader& app, Warnings& warnings) {
  const classpath::ClassPathIndex& common = app.parent()->parent()->index();
  std::vector<std::string_view> holders;
  for (const auto& source : app.index().sources()) {
    const bool holds_api = std::ranges::any_of(source->entries(), [&](const ResourceEntry& entry) {
      return entry.path.starts_with("jakarta/servlet/") && is_class(entry) &&
             common.find(entry.path);
    });
    if (holds_api) holders.push_back(source->name());
  }
  if (holders.empty()) return;
  warnings.push_back(fmt::format(
      "The Servlet API in {} is ignored: the server's is used. Give that dependency the scope "
      "\"provided\".",
      fmt::join(holders, ", ")));
}

void report_overlaps(const Loader& app, Warnings& warnings) {
  Overlaps duplicates;
  Overlaps splits;
  for (const auto& source : app.index().sources()) {
    for (const ResourceEntry& entry : source->entries()) {
      if (!is_class(entry)) continue;
      if (share_of(entry.path) == Share::fixed && app.parent()->parent()->index().find(entry.path))
        continue;
      const ResourceEntry* winner = app.index().find(entry.path);
      if (winner != &entry) {
        count_overlap(duplicates, *winner, entry);
      } else if (const ResourceEntry* shared = app.parent()->index().find(entry.path)) {
        const Route route = app.route(entry.path);
        if (route == Route::child_first) count_overlap(splits, entry, *shared);
        if (route == Route::parent_first) count_overlap(splits, *shared, entry);
      }
    }
  }
  report(duplicates, "Remove the one that is not meant.", warnings);
  report(splits,
         "Shared libraries always get the shared copy. Keep one, or list the package under "
         "loader.hidden to keep the two apart.",
         warnings);
}

// Such as a logging API in the WAR and its binding in lib/.
void report_split_services(const Loader& app, Warnings& warnings) {
  const Loader& shared = *app.parent();
  for (const auto& source : shared.index().sources()) {
    for (const ResourceEntry& entry : source->entries()) {
      const std::string_view type = service_of_path(entry.path);
      const ResourceEntry* own = type.empty() ? nullptr : app.own_class(type);
      if (!own || share_of(own->path) == Share::fixed) continue;
      const Route route = app.route(own->path);
      if (route == Route::child_only) continue;
      if (route == Route::parent_first && shared.own_class(type)) continue;
      warnings.push_back(fmt::format(
          "{} provides {}, but the app loads that type from {}, which shared libraries cannot see, "
          "so the provider will not work. Put both jars in the app, or both outside it.",
          source->name(), type, own->source->name()));
    }
  }
}

}  // namespace

std::vector<std::string> class_path_warnings(const Loader& app) {
  Warnings warnings;
  report_bundled_api(app, warnings);
  report_overlaps(app, warnings);
  report_split_services(app, warnings);
  return warnings;
}

}  // namespace cattery::delegation
