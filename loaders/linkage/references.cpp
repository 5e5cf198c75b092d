#include <fmt/core.h>

#include <algorithm>

#include "loaders/classfile/format.h"
#include "loaders/linkage/linker.h"
#include "loaders/linkage/phrases.h"

namespace cattery::linkage {
namespace {

bool is_write(Action action) { return action == Action::put_field || action == Action::put_static; }

bool is_call(Action action) {
  return action >= Action::invoke_virtual && action <= Action::invoke_interface;
}

bool needs_static(Action action) {
  return action == Action::get_static || action == Action::put_static ||
         action == Action::invoke_static;
}

std::string_view verb_of(Action action) {
  if (is_call(action)) return "calls";
  return is_write(action) ? "sets" : "reads";
}

// A member that differs only in its type looks the same in a message, so that says which is meant.
std::string type_remark(const Class& type, const Signature& wanted) {
  const auto parameters = [](const Signature& signature) {
    const std::string_view descriptor = signature.descriptor.text();
    return descriptor.substr(0, descriptor.find(')') + 1);
  };
  for (const Class* level = &type; level && !wanted.is_initializer(); level = level->super) {
    for (const Declaration& other : level->outline.members) {
      if (other.signature.name != wanted.name) continue;
      if (parameters(other.signature) != parameters(wanted)) continue;
      return fmt::format(" {} {}", wanted.is_method() ? "returning" : "of type",
                         type_phrase(wanted));
    }
  }
  return "";
}

}  // namespace

void Linker::link_references(const Class& type) {
  for (const Use& use : type.outline.uses) {
    const Class* target = loading_.resolve(type, use.type);
    if (!target) {
      findings_.add(
          {.kind = Kind::no_class_def_found, .caller = &type, .claim = "uses", .absent = use.type},
          type, use.guard);
    } else if (target->failure) {
      findings_.add_use_of_failed(*target, *target->failure, type, use.guard);
    } else if (const auto problem = reference_problem(type, use, *target)) {
      findings_.add(*problem, type, use.guard);
    } else if (type.is_own && !target->is_own && use.action < Action::mention) {
      if (const auto& unlinked = handler_problem(*target)) {
        findings_.add_use_of_failed(*target, *unlinked, type, use.guard);
      }
    }
  }
}

// The verifier loads whatever a class catches, so an absent exception fails all of its methods.
const std::optional<Problem>& Linker::handler_problem(const Class& type) {
  const auto [known, is_new] = handler_problems_.try_emplace(&type);
  for (const Class* level = &type; is_new && level; level = level->super) {
    for (const Use& use : level->outline.uses) {
      if (use.action != Action::catch_type || loading_.resolve(*level, use.type)) continue;
      known->second = {.kind = Kind::no_class_def_found,
                       .caller = level,
                       .claim = "catches",
                       .absent = use.type};
    }
  }
  return known->second;
}

std::optional<Problem> Linker::reference_problem(const Class& user, const Use& use,
                                                 const Class& type) {
  if (!is_accessible(type, user)) {
    return Problem{Kind::illegal_access, &user,
                   "uses " + class_phrase(type.name) + why_inaccessible(type, user), &type};
  }
  if (use.action == Action::implement) {
    if (hierarchy_.resolve_method(type, use.member)) return {};
    return Problem{Kind::abstract_method, &user,
                   fmt::format("has a lambda for {}, which {} lacks",
                               member_phrase(type.name, use.member), place_phrase(type)),
                   &type, use.member};
  }
  if (use.member.name) return member_problem(user, use, type);
  const Access access = type.access();
  if (use.action == Action::instantiate && (access.is_interface() || access.is_abstract())) {
    return Problem{
        Kind::instantiation, &user,
        fmt::format("creates a {}, which is {} in {}", class_phrase(type.name),
                    access.is_interface() ? "an interface" : "abstract", place_phrase(type)),
        &type};
  }
  if (use.action == Action::cast_system_loader) {
    return Problem{Kind::class_cast, &user,
                   "casts the system class loader to URLClassLoader, which it has not been since "
                   "JDK 9",
                   &type};
  }
  return {};
}

std::optional<Problem> Linker::member_problem(const Class& user, const Use& use,
                                              const Class& type) {
  const auto problem = [&](Kind kind, const Class& target, const std::string& rest) {
    return Problem{
        kind, &user,
        fmt::format("{} {}{}", verb_of(use.action), member_phrase(type.name, use.member), rest),
        &target, use.member};
  };
  const bool calls = is_call(use.action);
  if (calls && use.expects_interface != type.access().is_interface()) {
    return problem(
        Kind::incompatible_class_change, type,
        fmt::format(", but {} is {} in {}", class_phrase(type.name),
                    use.expects_interface ? "a class" : "an interface", place_phrase(type)));
  }
  const Declared found = calls ? hierarchy_.resolve_method(type, use.member)
                               : hierarchy_.resolve_field(type, use.member);
  if (!found) {
    return problem(calls ? Kind::no_such_method : Kind::no_such_field, type,
                   type_remark(type, use.member));
  }

  const Class& holder = *found.holder;
  const Access access = found.access();
  const auto is_now = [&](Kind kind, std::string_view state, std::string_view remark = "") {
    return problem(kind, holder,
                   fmt::format(", which is {} in {}{}", state, place_phrase(holder), remark));
  };
  if (!may_access(user, type, found)) {
    return is_now(Kind::illegal_access, access_phrase(access),
                  access.is_private() ? "" : split_package_remark(holder, user));
  }
  if (access.is_static() != needs_static(use.action)) {
    return is_now(Kind::incompatible_class_change, access.is_static() ? "static" : "not static");
  }
  if (is_write(use.action) && access.is_final() && !(&holder == &user && use.may_set_final)) {
    return is_now(Kind::illegal_access, "final");
  }
  // Within one build, only a bridge method of javac's makes such a call, and it never runs.
  if (use.action == Action::invoke_special && access.is_abstract() &&
      holder.source() != user.source()) {
    return is_now(Kind::abstract_method, "abstract");
  }
  if (calls && !use.guard.expects(Kind::abstract_method)) {
    found.member->is_called = true;
    found.member->is_called_by_app |= user.is_own;
  }
  return constraint_problem(user, verb_of(use.action), found);
}

// Section 5.4.4.
bool Linker::may_access(const Class& user, const Class& named, const Declared& member) {
  const Class& holder = *member.holder;
  const Access access = member.access();
  if (access.is_public() || &holder == &user) return true;
  if (access.is_private()) return nest_host(user) == nest_host(holder);
  if (in_one_runtime_package(user, holder)) return true;
  return access.is_protected() && is_subclass(user, holder) &&
         (access.is_static() || is_subclass(user, named) || is_subclass(named, user));
}

const Class* Linker::nest_host(const Class& type) {
  if (!type.outline.nest_host) return &type;
  const Class* host = loading_.resolve(type, type.outline.nest_host);
  // A host that fails to load is reported for that, and not again for each access in its nest.
  const bool agrees =
      host && in_one_runtime_package(*host, type) &&
      (host->outline.defect || std::ranges::count(host->outline.nest_members, type.name) > 0);
  return agrees ? host : &type;
}

std::optional<Problem> Linker::constraint_problem(const Class& user, std::string_view verb,
                                                  const Declared& member) {
  const Class& holder = *member.holder;
  // Every loader asks the system first, so none can disagree with it.
  if (holder.loader == user.loader || !holder.loader || !user.loader) return {};
  const Signature& signature = member.member->signature;
  for (const std::string_view type : classfile::types_in(signature.descriptor.text())) {
    if (classfile::class_in(type).empty()) continue;
    const Symbol name = world_.symbol(classfile::class_in(type));
    const Class* ours = world_.find(user.loader, name);
    const Class* theirs = world_.find(holder.loader, name);
    if (!ours || !theirs || ours == theirs) continue;
    return Problem{Kind::loader_constraint,
                   &user,
                   fmt::format("{} {} of {}, which breaks a loader constraint: the one gets {} "
                               "from {} and the other from {}",
                               verb, member_phrase(holder.name, signature), place_phrase(holder),
                               class_phrase(name), place_phrase(*ours), place_phrase(*theirs)),
                   &holder,
                   signature,
                   name};
  }
  return {};
}

}  // namespace cattery::linkage
