#include "loaders/linkage/loading.h"

#include <fmt/core.h>

#include <algorithm>

#include "loaders/classfile/names.h"
#include "loaders/linkage/hierarchy.h"
#include "loaders/linkage/phrases.h"

namespace cattery::linkage {
namespace {

constexpr int kVersionOfJava0 = 44;
constexpr int kFirstWithPreview = 56;
constexpr int kPreviewMinor = 0xffff;
// The JVM loads supertypes by recursion, and its stack ends well before this.
constexpr int kDeepestHierarchy = 1000;

std::optional<std::string> version_fault(const Outline& file, const Jdk& jdk) {
  const int needed = file.major_version - kVersionOfJava0;
  const int running = jdk.feature_version();
  if (needed > running) {
    return fmt::format("is compiled for Java {}, but the server runs on JDK {}", needed, running);
  }
  if (file.major_version >= kFirstWithPreview && file.minor_version == kPreviewMinor) {
    if (needed == running && jdk.allows_preview()) return {};
    return fmt::format("uses preview features, which need JDK {} with --enable-preview", needed);
  }
  if ((needed < 1 && !file.defect) ||
      (file.major_version >= kFirstWithPreview && file.minor_version != 0)) {
    return fmt::format("has the unknown version {}.{}", file.major_version, file.minor_version);
  }
  return {};
}

std::optional<Problem> file_problem(const Class& type, const Jdk& jdk) {
  const Outline& file = type.outline;
  if (auto fault = type.module ? std::nullopt : version_fault(file, jdk)) {
    return Problem{Kind::unsupported_class_version, &type, std::move(*fault)};
  }
  if (file.defect) return Problem{file.defect->kind, &type, "is damaged: " + file.defect->cause};
  if (file.name != type.name && class_phrase(file.name) != class_phrase(type.name)) {
    return Problem{Kind::no_class_def_found, &type,
                   "has the wrong name: its file holds " + class_phrase(file.name)};
  }
  return {};
}

bool permits(const Class& sealed, const Class& type) {
  const std::vector<Symbol>& permitted = *sealed.outline.permitted;
  return sealed.loader == type.loader && std::ranges::count(permitted, type.name) > 0 &&
         (type.access().is_public() || in_one_runtime_package(sealed, type));
}

std::string_view verb_for(const Class& type, bool as_interface) {
  return as_interface && !type.access().is_interface() ? "implements" : "extends";
}

std::optional<Problem> supertype_problem(const Class& type, const Class& parent,
                                         bool as_interface) {
  const auto problem = [&](Kind kind, const std::string& rest) {
    return Problem{
        kind, &type,
        fmt::format("{} {}{}", verb_for(type, as_interface), class_phrase(parent.name), rest),
        &parent};
  };
  const auto changed = [&](std::string_view state) {
    return problem(Kind::incompatible_class_change,
                   fmt::format(", which is {} in {}", state, place_phrase(parent)));
  };
  if (parent.state == Class::State::loading) {
    return problem(Kind::class_circularity, ", and so is its own supertype");
  }
  if (parent.depth >= kDeepestHierarchy) {
    return problem(Kind::class_format, ", whose chain of supertypes is too long to load");
  }
  if (parent.access().is_interface() != as_interface) {
    return changed(as_interface ? "a class" : "an interface");
  }
  if (parent.access().is_final()) return changed("final");
  if (parent.outline.permitted && !permits(parent, type)) return changed("sealed against it");
  if (!is_accessible(parent, type)) {
    return problem(Kind::illegal_access, why_inaccessible(parent, type));
  }
  return {};
}

std::optional<Problem> final_method_problem(const Class& type) {
  if (type.layer < Layer::shared) return {};
  for (const Class* level = type.super; level; level = level->super) {
    for (const Declaration& method : level->outline.members) {
      if (!method.access.is_final() || !method.access.is_virtual()) continue;
      const Declaration* own = type.outline.find(method.signature);
      if (!own || !own->access.is_virtual() || !method.signature.is_method()) continue;
      if (!can_override(type, {level, &method})) continue;
      return Problem{
          Kind::incompatible_class_change, &type,
          fmt::format("overrides {}, which is final in {}",
                      member_phrase(level->name, method.signature), place_phrase(*level)),
          level, method.signature};
    }
  }
  return {};
}

}  // namespace

std::string split_package_remark(const Class& holder, const Class& user) {
  if (package_of(holder.name.text()) != package_of(user.name.text())) return "";
  return ". The two have one package name, but different loaders";
}

std::string why_inaccessible(const Class& type, const Class& user) {
  if (type.access().is_public()) {
    return fmt::format(", which the module {} does not export", type.module->module);
  }
  return fmt::format(", which is not public in {}{}", place_phrase(type),
                     split_package_remark(type, user));
}

const Class* Loading::resolve(const Class& user, Symbol name) {
  Class* type = world_.find(user.loader, name);
  if (type) load(*type);
  return type;
}

void Loading::fail(Class& type, std::optional<Problem> problem) {
  if (problem) type.failure = &failures_.emplace_back(std::move(*problem));
}

void Loading::begin(Class& type) {
  world_.read(type);
  type.state = Class::State::loading;
  if (type.layer == Layer::shared) shared_.push_back(&type);
  fail(type, file_problem(type, world_.jdk()));
}

// A stack of its own, since a damaged jar can chain any number of classes.
void Loading::load_with_supertypes(Class& type) {
  begin(type);
  for (std::vector<Class*> stack{&type}; !stack.empty();) {
    Class& top = *stack.back();
    // Like the JVM, it takes the interfaces first.
    const bool as_interface = top.interfaces.size() < top.outline.interfaces.size();
    if (top.failure || (!as_interface && (top.super || !top.outline.super))) {
      if (!top.failure) fail(top, final_method_problem(top));
      top.state = Class::State::loaded;
      stack.pop_back();
      continue;
    }
    const Symbol name =
        as_interface ? top.outline.interfaces[top.interfaces.size()] : top.outline.super;
    Class* parent = world_.find(top.loader, name);
    if (!parent) {
      fail(top, Problem{.kind = Kind::no_class_def_found,
                        .caller = &top,
                        .claim = std::string(verb_for(top, as_interface)),
                        .absent = name});
    } else if (parent->state < Class::State::loading) {
      begin(*parent);
      stack.push_back(parent);
    } else if (parent->failure) {
      top.failure = parent->failure;
    } else if (auto problem = supertype_problem(top, *parent, as_interface)) {
      fail(top, std::move(problem));
    } else {
      top.depth = std::max(top.depth, parent->depth + 1);
      (as_interface ? top.interfaces.emplace_back() : top.super) = parent;
    }
  }
}

}  // namespace cattery::linkage
