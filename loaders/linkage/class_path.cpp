#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "loaders/archive/zip.h"
#include "loaders/linkage/check.h"
#include "loaders/linkage/library.h"
#include "loaders/linkage/world.h"

namespace cattery::linkage {
namespace {

using classpath::ResourceEntry;
using classpath::Source;
using delegation::Route;

constexpr std::size_t kMostOfAKind = 10;

// The classes that two sources have in common.
struct Overlap {
  std::size_t count = 0;
  std::string example;

  void add(const ResourceEntry& entry) {
    if (count++ == 0) example = delegation::class_of_path(entry.path);
  }
};
using SourceNames = std::pair<std::string, std::string>;  // The one that wins, and the other.
using Overlaps = std::map<SourceNames, Overlap>;

bool have_same_bytes(const ResourceEntry& a, const ResourceEntry& b) {
  if (a.size != b.size) return false;
  if (a.source->is_jar() && b.source->is_jar()) {
    return a.source->zip()->entries()[a.position].crc == b.source->zip()->entries()[b.position].crc;
  }
  try {
    return a.read() == b.read();
  } catch (const std::runtime_error&) {
    return false;
  }
}

// Many old jars carry these, and the JDK's win over all of them.
bool is_old_xml_api(const ResourceEntry& entry) {
  constexpr std::array kFolders = {
      "javax/xml/datatype/", "javax/xml/namespace/", "javax/xml/parsers/",
      "javax/xml/stream/",   "javax/xml/transform/", "javax/xml/validation/",
      "javax/xml/xpath/",    "org/w3c/dom/",         "org/xml/sax/"};
  return std::ranges::any_of(kFolders, [&](auto folder) { return entry.path.starts_with(folder); });
}

class ClassPathReview {
 public:
  explicit ClassPathReview(const delegation::Loader& app) : app_(app), shared_(*app.parent()) {}

  std::vector<Finding> findings() && {
    // Not jakarta.annotation: frameworks bring it along, and its copies do no harm.
    report_bundled("Servlet", "jakarta/servlet/");
    report_bundled("EL", "jakarta/el/");
    report_bundled("WebSocket", "jakarta/websocket/");
    for (const auto& source : app_.index().sources()) {
      for (const ResourceEntry& entry : source->entries()) compare(entry);
    }
    report_versions();
    report(Kind::duplicate_classes, differing_, "Remove the one that is not meant.");
    report(Kind::split_library, split_,
           "Shared libraries always get the shared copy. Keep one, or list the package under "
           "loader.hidden to keep the two apart.");
    report_split_services();
    return std::move(findings_);
  }

 private:
  bool is_the_servers(const ResourceEntry& entry) const {
    return shared_.parent()->index().find(entry.path) &&
           delegation::share_of(entry.path) == delegation::Share::fixed;
  }

  void report_bundled(std::string_view api, std::string_view folder) {
    std::vector<std::string> holders;
    for (const auto& source : app_.index().sources()) {
      const bool holds_api = std::ranges::any_of(source->entries(), [&](const auto& entry) {
        return entry.path.starts_with(folder) && is_class_file(entry) && is_the_servers(entry);
      });
      if (holds_api) holders.push_back(source->name());
    }
    if (holders.empty()) return;
    findings_.push_back(
        {.kind = Kind::bundled_api,
         .message = fmt::format("The {} API in {} is ignored: the server's is used.", api,
                                fmt::join(holders, ", ")),
         .fix = "Give that dependency the scope \"provided\".",
         .caller_source = holders.front(),
         .count = holders.size()});
  }

  void compare(const ResourceEntry& entry) {
    if (!is_class_file(entry)) return;
    const ResourceEntry* winner = app_.index().find(entry.path);
    const ResourceEntry* shared = shared_.index().find(entry.path);
    if ((winner == &entry && !shared) || is_the_servers(entry) || is_old_xml_api(entry)) return;
    if (winner != &entry) {
      const SourceNames names{winner->source->name(), entry.source->name()};
      common_[names].add(entry);
      if (!have_same_bytes(*winner, entry)) differing_[names].add(entry);
      return;
    }
    const Route route = app_.route(entry.path);
    if (route == Route::child_first)
      split_[{entry.source->name(), shared->source->name()}].add(entry);
    if (route == Route::parent_first)
      split_[{shared->source->name(), entry.source->name()}].add(entry);
  }

  void report_versions() {
    std::map<std::string, std::vector<std::pair<const Source*, Library>>> by_name;
    for (const auto& source : app_.index().sources()) {
      if (!source->is_jar()) continue;
      const Library library = library_of(*source);
      if (library.version.empty()) continue;
      auto& earlier = by_name[library.name];
      for (const auto& [first, known] : earlier) {
        // One name may serve two libraries, as jackson-core does, which then share no class.
        const SourceNames names{first->name(), source->name()};
        if (known.version == library.version || !common_.contains(names)) continue;
        differing_.erase(names);
        add(Kind::two_versions, names, common_[names],
            fmt::format("{} is there in versions {} and {}. ", library.name, known.version,
                        library.version),
            "Remove one of the two.");
      }
      earlier.emplace_back(source.get(), library);
    }
  }

  void report(Kind kind, const Overlaps& overlaps, std::string_view fix) {
    std::size_t reported = 0;
    for (const auto& [names, overlap] : overlaps) {
      if (reported++ == kMostOfAKind) {
        const std::size_t rest = overlaps.size() - kMostOfAKind;
        findings_.push_back(
            {.kind = kind,
             .message = fmt::format("{} more pairs of jars hold the same classes.", rest),
             .fix = "Settle the others first, and check again.",
             .count = rest});
        return;
      }
      add(kind, names, overlap, "", fix);
    }
  }

  void add(Kind kind, const SourceNames& names, const Overlap& overlap, std::string_view opening,
           std::string_view fix) {
    const std::string classes =
        overlap.count == 1 ? overlap.example
                           : fmt::format("{} classes, such as {}", overlap.count, overlap.example);
    findings_.push_back(
        {.kind = kind,
         .message = fmt::format("{0}{1} and {2} both hold {3}{4}; the app gets the copy in {1}.",
                                opening, names.first, names.second, classes,
                                kind == Kind::duplicate_classes ? ", in different forms" : ""),
         .fix = std::string(fix),
         .caller_source = names.second,
         .target_source = names.first,
         .count = overlap.count});
  }

  // Such as a logging API in the WAR and its binding in lib/.
  void report_split_services() {
    for (const auto& source : shared_.index().sources()) {
      for (const ResourceEntry& entry : source->entries()) {
        const std::string_view type = delegation::service_of_path(entry.path);
        const ResourceEntry* own = type.empty() ? nullptr : app_.own_class(type);
        if (!own || delegation::share_of(own->path) == delegation::Share::fixed) continue;
        const Route route = app_.route(own->path);
        if (route == Route::child_only) continue;
        if (route == Route::parent_first && shared_.own_class(type)) continue;
        findings_.push_back(
            {.kind = Kind::split_library,
             .message = fmt::format("{} provides {}, but the app loads that type from {}, which "
                                    "shared libraries cannot see, so the provider will not work.",
                                    source->name(), type, own->source->name()),
             .fix = "Put both jars in the app, or both outside it.",
             .caller_source = source->name(),
             .target_source = own->source->name()});
      }
    }
  }

  const delegation::Loader& app_;
  const delegation::Loader& shared_;
  Overlaps common_;     // Within the app.
  Overlaps differing_;  // Of those, the ones whose bytes differ.
  Overlaps split_;      // Between the app and the shared loader.
  std::vector<Finding> findings_;
};

}  // namespace

std::vector<Finding> check_class_path(const delegation::Loader& app) {
  return ClassPathReview(app).findings();
}

}  // namespace cattery::linkage
