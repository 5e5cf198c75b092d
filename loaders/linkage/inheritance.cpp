#include <fmt/core.h>

#include "loaders/linkage/linker.h"
#include "loaders/linkage/phrases.h"

namespace cattery::linkage {
namespace {

// Libraries implement old versions of the JDK's and the server's interfaces, such as JDBC's, and
// other libraries pass on the new methods without ever needing them.
bool is_needed(const Declared& method) {
  return method.holder->layer >= Layer::shared ? method.member->is_called
                                               : method.member->is_called_by_app;
}

// A method that is private to its package is overridden only by way of a class in that package.
bool is_out_of_reach(const Class& type, const Declared& method) {
  for (const Class* level = &type; level && level != method.holder; level = level->super) {
    if (can_override(*level, method) && level->outline.find(method.member->signature)) return false;
  }
  return !can_override(type, method);
}

}  // namespace

void Linker::link_inheritance(const Class& type) {
  for (const Class* holder : hierarchy_.lineage(type)) {
    if (holder == &type) continue;
    for (const Declaration& member : holder->outline.members) {
      if (member.access.is_virtual()) link_inherited(type, {holder, &member});
    }
  }
}

void Linker::link_inherited(const Class& type, const Declared& method) {
  const Class& holder = *method.holder;
  const bool may_lack_code = (method.access().is_abstract() || holder.access().is_interface()) &&
                             !type.access().is_abstract() && !type.access().is_interface() &&
                             (type.is_own || is_needed(method));
  const bool crosses_loaders = holder.loader && holder.loader != type.loader;
  if (!may_lack_code && !crosses_loaders) return;
  const Signature& signature = method.member->signature;
  if (!signature.is_method() || signature.is_initializer()) return;

  const std::vector<Declared> selected =
      is_out_of_reach(type, method) ? std::vector{method} : hierarchy_.select(type, signature);
  if (may_lack_code) {
    if (const auto problem = selection_problem(type, method, selected)) {
      // The server calls the methods of what a descriptor names, where no check sees it.
      const bool is_certain = is_needed(method) || (type.is_named && holder.layer == Layer::common);
      findings_.add(*problem, type, is_certain ? Guard() : Guard::against_anything());
    }
  }
  if (selected.size() == 1 && can_override(*selected[0].holder, method)) {
    const Class& overrider = *selected[0].holder;
    // An inherited method may first meet its interface in this class.
    if (&overrider != &type && !holder.access().is_interface()) return;
    if (const auto problem = constraint_problem(overrider, "overrides", method)) {
      findings_.add(*problem, type, {});
    }
  }
}

std::optional<Problem> Linker::selection_problem(const Class& type, const Declared& method,
                                                 const std::vector<Declared>& selected) {
  const Signature& signature = method.member->signature;
  const auto named = [&](const Declared& one) {
    return fmt::format("{} of {}", member_phrase(one.holder->name, signature),
                       place_phrase(*one.holder));
  };
  const auto problem = [&](Kind kind, std::string claim, const Declared& other) {
    return Problem{kind, &type, std::move(claim), other.holder, signature};
  };
  if (selected.empty() || selected[0].access().is_abstract()) {
    const Declared& unmet = selected.empty() ? method : selected[0];
    return problem(Kind::abstract_method, "does not implement " + named(unmet), unmet);
  }
  if (selected.size() > 1) {
    return problem(Kind::incompatible_class_change,
                   fmt::format("inherits conflicting default methods, {} and {}",
                               named(selected[0]), named(selected[1])),
                   selected[selected[0].holder->source() == type.source() ? 1 : 0]);
  }
  if (method.holder->access().is_interface() && !selected[0].access().is_public()) {
    return problem(Kind::illegal_access,
                   fmt::format("implements {} with a method that is {}", named(method),
                               access_phrase(selected[0].access())),
                   method);
  }
  return {};
}

}  // namespace cattery::linkage
