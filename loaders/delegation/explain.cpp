#include "loaders/delegation/explain.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <set>

namespace cattery::delegation {
namespace {

using Outcome = Explanation::Outcome;

constexpr std::string_view kClassFile = ".class";

// One thing that the user may have meant.
struct Reading {
  std::string path;
  bool is_class;
};

// The likeliest first.
std::vector<Reading> readings_of(std::string_view typed) {
  constexpr std::string_view kClasses = "WEB-INF/classes/";
  std::string path = normal_name(typed);
  if (path.starts_with(kClasses)) path.erase(0, kClasses.size());
  const bool is_class_file = path.ends_with(kClassFile);

  std::string name = is_class_file ? class_of_path(path) : path;
  std::ranges::replace(name, '/', '.');
  // A class's own name begins with a capital, and a file's extension does not.
  const char initial = name[name.rfind('.') + 1];
  const bool looks_like_class =
      !path.starts_with("META-INF/") && (is_class_file || (initial >= 'A' && initial <= 'Z'));

  std::vector<Reading> readings{{path_of_class(name), true}};
  for (std::size_t dot = 0; (dot = name.rfind('.')) != std::string::npos;) {
    name[dot] = '$';
    readings.push_back({path_of_class(name), true});
  }
  readings.insert(looks_like_class ? readings.end() : readings.begin(), {path, false});
  return readings;
}

struct Copy {
  Place place;
  Step step;               // The one that would find it.
  std::string hidden_for;  // Empty if the app can see it.
};

// What the loaders hold of one reading.
class Inquiry {
 public:
  Inquiry(const Loader& app, Reading reading, const Witness& witness)
      : app_(app), reading_(std::move(reading)), route_(app.route(reading_.path)) {
    name_ = reading_.is_class ? class_of_path(reading_.path) : reading_.path;
    if (reading_.is_class) loaded_ = witness.loaded(name_);
    find_visible(reading_.is_class ? witness.system_class(name_) : witness.system_resource(name_));
    find_hidden();
  }

  bool found_anything() const { return loaded_ || !copies_.empty(); }

  Explanation explanation() const {
    Explanation result;
    result.name = name_;
    result.is_class = reading_.is_class;
    result.route = route_;
    result.route_reason = app_.routes().reason(reading_.path);
    const bool parent_first = route_ == Route::parent_first;
    for (const Step step :
         {Step::cache, Step::loaded, Step::system, parent_first ? Step::parent : Step::self,
          parent_first ? Step::self : Step::parent}) {
      result.stages.push_back(take(step, result));
    }
    for (const Copy& copy : copies_) {
      if (copy.place == result.winner) {
        if (loaded_) result.first_step = copy.step;
      } else {
        const bool is_hidden = !copy.hidden_for.empty();
        result.shadowed.push_back(
            {copy.place, is_hidden, is_hidden ? copy.hidden_for : why_it_loses(copy, result)});
      }
    }
    if (!found_anything()) result.similar = similar();
    return result;
  }

 private:
  Copy copy_of(const classpath::ResourceEntry& entry) const {
    const auto holds = [&](const Loader& loader) {
      return std::ranges::count(loader.index().find_all(entry.path), &entry) > 0;
    };
    const std::string& source = entry.source->name();
    if (holds(app_)) return {{"app", source}, Step::self, ""};
    return {{holds(*app_.parent()) ? "shared" : "common", source}, Step::parent, ""};
  }

  // In search order. The JDK's classes come first; its resources come with the parent's.
  void find_visible(const std::vector<std::string>& system) {
    std::vector<const classpath::ResourceEntry*> entries = app_.resources(reading_.path);
    if (reading_.is_class) {
      const auto jdk = std::ranges::find(entries, nullptr);
      std::rotate(entries.begin(), jdk, jdk + 1);
    }
    for (const classpath::ResourceEntry* entry : entries) {
      if (entry) {
        copies_.push_back(copy_of(*entry));
        continue;
      }
      for (const std::string& source : system) {
        copies_.push_back(
            {{"system", source}, reading_.is_class ? Step::system : Step::parent, ""});
      }
    }
  }

  void find_hidden() {
    for (const Loader* above = app_.parent(); above; above = above->parent()) {
      for (const classpath::ResourceEntry* entry : above->own_resources(reading_.path)) {
        Copy copy = copy_of(*entry);
        if (std::ranges::count(copies_, copy.place, &Copy::place) > 0) continue;
        if (above != app_.parent() && share_of(reading_.path) == Share::hidden) {
          copy.hidden_for = "apps cannot see the server's own libraries";
        } else if (route_ == Route::child_only) {
          copy.hidden_for = app_.routes().reason(reading_.path);
        } else {
          copy.hidden_for = "it lists no provider that the app can see";
        }
        copies_.push_back(std::move(copy));
      }
    }
  }

  std::optional<Place> offer_of(Step step) const {
    if (step == Step::loaded) return loaded_;
    if (step == Step::cache) {
      return loaded_ && loaded_->loader == "app" && !loaded_->source.empty() ? loaded_
                                                                             : std::nullopt;
    }
    for (const Copy& copy : copies_) {
      if (copy.step == step && copy.hidden_for.empty()) return copy.place;
    }
    return std::nullopt;
  }

  Explanation::Stage take(Step step, Explanation& result) const {
    if (!reading_.is_class && step < Step::self) {
      return {step, Outcome::skipped, "only for classes"};
    }
    const std::optional<Place> offer = offer_of(step);
    if (!offer && step == Step::parent && route_ == Route::child_only) {
      return {step, Outcome::skipped, result.route_reason};
    }
    std::string has = "has nothing";
    if (offer) has = offer->source.empty() ? "has it, with no file" : "has " + offer->source;
    if (result.step) return {step, Outcome::not_reached, has};
    if (!offer) return {step, Outcome::misses, has};
    result.step = step;
    result.winner = offer;
    return {step, Outcome::answers, has};
  }

  static std::string why_it_loses(const Copy& copy, const Explanation& result) {
    const Place& winner = *result.winner;
    if (winner.source.empty()) return "a class of that name was defined before it was asked for";
    if (winner.loader == copy.place.loader) {
      return fmt::format("{} comes earlier on the same class path", winner.source);
    }
    if (winner.loader == "system" && (result.is_class || copy.step == Step::parent)) {
      return "the JDK and its agents answer first";
    }
    if (winner.loader == "common" && copy.place.loader == "shared") {
      return "the server's libraries answer before the shared ones";
    }
    return result.route_reason;
  }

  std::vector<std::string> similar() const {
    constexpr std::size_t kMost = 5;
    const auto last_part = [](std::string_view path) {
      return path.substr(path.find_last_of("/$") + 1);
    };
    const std::string_view wanted = last_part(reading_.path);
    std::set<std::string> names;
    for (const Loader* loader = &app_; loader; loader = loader->parent()) {
      for (const auto& source : loader->index().sources()) {
        for (const classpath::ResourceEntry& entry : source->entries()) {
          if (names.size() == kMost) break;
          if (entry.is_folder || !boost::iequals(last_part(entry.path), wanted)) continue;
          if (std::ranges::count(app_.resources(entry.path), &entry) == 0) continue;
          names.insert(entry.path.ends_with(kClassFile) ? class_of_path(entry.path)
                                                        : std::string(entry.path));
        }
      }
    }
    return {names.begin(), names.end()};
  }

  const Loader& app_;
  Reading reading_;
  Route route_;
  std::string name_;
  std::optional<Place> loaded_;
  std::vector<Copy> copies_;
};

}  // namespace

Explanation explain(const Loader& app, std::string_view typed, const Witness& witness) {
  const std::vector<Reading> readings = readings_of(typed);
  for (const Reading& reading : readings) {
    const Inquiry inquiry(app, reading, witness);
    if (inquiry.found_anything()) return inquiry.explanation();
  }
  return Inquiry(app, readings.front(), witness).explanation();
}

}  // namespace cattery::delegation
