#include "loaders/linkage/advice.h"

#include <fmt/core.h>

#include <algorithm>

#include "loaders/classfile/names.h"
#include "loaders/linkage/phrases.h"

namespace cattery::linkage {
namespace {

using classpath::ResourceEntry;

std::string file_of(Symbol name) { return classfile::to_utf8(name.text()) + ".class"; }

// A class that lies directly in `package`, and that `loader` finds.
const Class* class_of_package(World& world, const delegation::Loader* loader,
                              std::string_view package) {
  const std::string folder = classfile::to_utf8(package) + "/";
  for (const delegation::Loader* level = loader; level; level = level->parent()) {
    for (const auto& source : level->index().sources()) {
      const std::vector<ResourceEntry>& entries = source->entries();
      auto entry = std::ranges::lower_bound(entries, folder, {}, &ResourceEntry::path);
      for (; entry != entries.end() && entry->path.starts_with(folder); ++entry) {
        if (package_of(entry->path).size() >= folder.size() || !is_class_file(*entry)) continue;
        const std::string_view path = entry->path;
        const Class* type = world.find(loader, world.symbol(path.substr(0, path.rfind('.'))));
        if (type) return type;
      }
    }
  }
  return nullptr;
}

bool is_library(const Class& type) { return type.source() && type.source()->is_jar(); }

// The way out where only the caller can change.
std::string rebuild(const Class& caller, std::string_view goal) {
  if (!is_library(caller)) return fmt::format("Compile the app {}.", goal);
  return fmt::format("Use a version of {} that is built {}.", place_phrase(caller), goal);
}

std::string align(const World& world, const Class& caller, const Class& target) {
  if (target.module) {
    return rebuild(caller, fmt::format("for JDK {}", world.jdk().feature_version()));
  }
  if (target.layer == Layer::common) return rebuild(caller, "for Jakarta EE 11");
  if (target.source() == caller.source() || !is_library(target)) {
    return fmt::format("Its classes are from different builds: build {} again from clean.",
                       place_phrase(target));
  }
  return fmt::format("Use the version of {} that {} was built against.", place_phrase(target),
                     is_library(caller) ? place_phrase(caller) : "the app");
}

std::string fix_for_file(const World& world, const Problem& problem) {
  const Class& type = *problem.caller;
  if (problem.kind == Kind::unsupported_class_version) {
    return rebuild(type, fmt::format("for Java {}, or set core.java_home to the JDK that it needs",
                                     world.jdk().feature_version()));
  }
  if (problem.kind == Kind::no_class_def_found) {
    return "Move the file to the folder of its package, or remove it.";
  }
  return fmt::format("Build or copy {} again, with no text filtering of its classes.",
                     place_phrase(type));
}

std::string fix_for_internal(const Problem& problem) {
  const Class& target = *problem.target;
  const Habit* habit = habit_of(target.name.text());
  return fmt::format("{} Until then, add --add-exports={}/{}=ALL-UNNAMED to core.options.",
                     (habit ? habit : habit_of("sun/"))->fix, target.module->module,
                     classfile::binary_name(package_of(target.name.text())));
}

bool lacks_member(const Problem& problem) {
  return problem.kind == Kind::no_such_method || problem.kind == Kind::no_such_field;
}

// It ends the claim. `level` is the target, or the superclass that should have the member.
std::string lack_in(const Class& level, const Problem& problem) {
  if (!lacks_member(problem)) return ".";
  if (&level == problem.target) return fmt::format(", which {} lacks.", place_phrase(level));
  return fmt::format(", which its superclass {} lacks in {}.", class_phrase(level.name),
                     place_phrase(level));
}

// A copy of the target, or of a superclass, that loses to it and might have suited the caller.
std::optional<Advice> shadowed_copy(World& world, const Problem& problem) {
  const bool is_lacking = lacks_member(problem);
  for (const Class* level = problem.target; level; level = is_lacking ? level->super : nullptr) {
    for (const ResourceEntry* copy : world.app().resources(file_of(level->name))) {
      if (!copy || copy == level->entry || copy->is_folder) continue;
      if (is_lacking && !world.outline(*copy).find(problem.member)) continue;
      const std::string has =
          fmt::format("{} {} has {}", lack_in(*level, problem), source_phrase(*copy->source),
                      is_lacking ? "it" : "another copy");
      if (level->layer < Layer::shared) {
        return Advice{fmt::format("{}, but {}'s classes come first.", has, place_phrase(*level)),
                      align(world, *problem.caller, *level)};
      }
      const auto peers = level->loader->index().find_all(copy->path);
      const bool sorts_later = std::ranges::count(peers, copy) > 0 && is_library(*level);
      return Advice{has + (sorts_later ? " but sorts later." : " but is searched later."),
                    "Remove one of the two."};
    }
  }
  return {};
}

}  // namespace

Absence absence_of(World& world, const delegation::Loader* loader, Symbol name) {
  Absence absence;
  for (const delegation::Loader* level = &world.app(); level; level = level->parent()) {
    const ResourceEntry* entry = level->index().find(file_of(name));
    if (entry && level != loader && level != &world.common()) absence.out_of_sight = entry->source;
  }
  absence.neighbour = class_of_package(world, loader, package_of(name.text()));
  const Habit* habit = habit_of(name.text());
  if (habit && habit->ended_in <= world.jdk().feature_version() && !absence.neighbour) {
    absence.habit = habit;
  }
  return absence;
}

Advice advise_on_absence(const World& world, const Class* caller, Symbol name,
                         const Absence& absence) {
  if (absence.out_of_sight) {
    const std::string holder = source_phrase(*absence.out_of_sight);
    if (caller && caller->layer != Layer::app) {
      return {
          fmt::format(", which is in the app's {}, where shared libraries cannot see it.", holder),
          "Put both in the app, or both outside it."};
    }
    return {fmt::format(", which is in {}, but hidden from the app.", holder),
            "Take its package out of loader.hidden, or add the jar to WEB-INF/lib."};
  }
  const int jdk = world.jdk().feature_version();
  if (absence.habit) {
    return {fmt::format(", which JDK 8 had and JDK {} lacks.", jdk),
            std::string(absence.habit->fix)};
  }
  if (caller && name.text().starts_with("java/")) {
    return {fmt::format(", which JDK {} lacks.", jdk),
            rebuild(*caller, fmt::format("for JDK {}", jdk))};
  }
  if (caller && absence.neighbour) {
    return {fmt::format(", which {} lacks.", place_phrase(*absence.neighbour)),
            align(world, *caller, *absence.neighbour)};
  }
  return {", which is nowhere on the class path.",
          caller ? "Add the jar that holds it to WEB-INF/lib."
                 : "Correct the name, or add the jar that holds it to WEB-INF/lib."};
}

Advice advise(World& world, const Problem& problem) {
  if (!problem.target) return {".", fix_for_file(world, problem)};
  const Class& target = *problem.target;
  if (problem.kind == Kind::class_cast) {
    return {".", "Read the property java.class.path, or make a URLClassLoader of your own."};
  }
  if (problem.kind == Kind::loader_constraint) {
    return {".", fmt::format("Keep one copy, or list {} under loader.parent_first.",
                             classfile::binary_name(package_of(problem.absent.text())))};
  }
  if (problem.kind == Kind::illegal_access) {
    if (target.module && !target.module->is_exported) return {".", fix_for_internal(problem)};
    if (target.loader != problem.caller->loader && target.layer >= Layer::shared &&
        package_of(target.name.text()) == package_of(problem.caller->name.text())) {
      return {".", "Put the whole package in the app, or all of it outside."};
    }
  }
  if (auto advice = shadowed_copy(world, problem)) return std::move(*advice);
  return {lack_in(target, problem), align(world, *problem.caller, target)};
}

}  // namespace cattery::linkage
