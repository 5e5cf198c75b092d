#include "loaders/linkage/findings.h"

#include <fmt/format.h>

#include <algorithm>

#include "loaders/linkage/phrases.h"

namespace cattery::linkage {
namespace {

constexpr std::size_t kMostCallers = 10;

bool is_absence(const Problem& problem) {
  return problem.kind == Kind::no_class_def_found && problem.absent;
}

bool is_misplaced(const Problem& problem) {
  return problem.kind == Kind::no_class_def_found && !problem.absent;
}

bool is_internal(const Problem& problem) {
  return problem.kind == Kind::illegal_access && problem.target->module &&
         !problem.target->module->is_exported;
}

// "org/apache/poi" for "org/apache/poi/ss/usermodel/Cell": the classes of one missing jar.
std::string_view project_of(std::string_view name) {
  std::string_view package = package_of(name);
  while (std::ranges::count(package, '/') > 2) package = package_of(package);
  return package;
}

std::string subject_of(const Problem& problem) {
  if (is_absence(problem)) return class_phrase(problem.absent);
  if (problem.member.name) return member_phrase(problem.target->name, problem.member);
  return class_phrase((problem.target ? problem.target : problem.caller)->name);
}

std::string source_name_of(const Class& type, const Jdk& jdk) {
  if (type.source()) return type.source()->name();
  return type.module ? fmt::format("JDK {}", jdk.feature_version()) : place_phrase(type);
}

}  // namespace

Findings::Findings(World& world, std::vector<Finding> class_path)
    : world_(world), findings_(std::move(class_path)) {
  for (const Finding& finding : findings_) {
    if (finding.kind != Kind::two_versions && finding.kind != Kind::duplicate_classes) continue;
    overlapping_.insert(std::minmax(finding.caller_source, finding.target_source));
  }
}

void Findings::add_failure(const Class& type) {
  // Until something asks for a misplaced class by that name, it is only a file.
  const bool is_idle = is_misplaced(*type.failure) && type.failure->caller == &type;
  add(*type.failure, type, is_idle ? Guard::against_anything() : Guard());
}

void Findings::add_absent_named_class(Symbol name) {
  const auto [cause, fix] =
      advise_on_absence(world_, nullptr, name, absence_of(world_, &world_.app(), name));
  findings_.push_back({Kind::no_class_def_found, Severity::error,
                       "A descriptor names " + class_phrase(name) + cause, fix});
}

const Absence& Findings::absence(const Problem& problem) {
  const auto [known, is_new] = absences_.try_emplace({problem.absent, problem.caller->loader});
  if (is_new) known->second = absence_of(world_, problem.caller->loader, problem.absent);
  return known->second;
}

const Class* Findings::other_side(const Problem& problem) {
  return is_absence(problem) ? absence(problem).neighbour : problem.target;
}

// Whether a problem is worth a warning even though none of the app's own classes has it.
bool Findings::concerns_libraries(const Problem& problem) {
  const Class& caller = *problem.caller;
  const Class* other = other_side(problem);
  if (is_absence(problem)) {
    const Absence& why = absence(problem);
    if (why.habit || (why.out_of_sight && caller.layer == Layer::shared)) return true;
    if (!other || other->source() == caller.source() || !other->source()) return false;
  }
  if (!other || !other->source() || !caller.source()) return true;
  // Code for an embedded Tomcat never runs here, and a bundled API has its own warning.
  if (other->layer == Layer::common) {
    return other->name.text().starts_with("jakarta/") && !caller.source()->find(other->entry->path);
  }
  if (other->source() == caller.source() &&
      delegation::share_of(caller.entry->path) == delegation::Share::fixed) {
    return false;
  }
  return !overlapping_.contains(std::minmax(caller.source()->name(), other->source()->name()));
}

Findings::Key Findings::key_of(const Problem& problem, const Class& user) {
  const classpath::Source* from = problem.caller->source();
  // All the libraries with one old habit make one finding.
  const classpath::Source* habitual = user.is_own ? from : nullptr;
  if (is_internal(problem)) {
    const std::string_view package = package_of(problem.target->name.text());
    return {problem.kind, habitual, nullptr, std::string(user.is_own ? package : "")};
  }
  if (is_absence(problem)) {
    const Absence& why = absence(problem);
    if (why.habit) return {problem.kind, habitual, nullptr, std::string(why.habit->fix)};
    if (!why.neighbour) {
      return {problem.kind, from, why.out_of_sight, std::string(project_of(problem.absent.text()))};
    }
  }
  const Class* other = other_side(problem);
  if (!other) return {problem.kind, from, nullptr, ""};
  // Within WEB-INF/classes, each class that has changed is a conflict of its own.
  const bool by_class = problem.target && problem.caller->is_own && other->source() == from &&
                        problem.kind != Kind::class_circularity;
  return {problem.kind, from, other->source(), std::string(by_class ? other->name.text() : "")};
}

void Findings::weigh(const Problem& problem, const Class& user, const Class* failed, Guard guard) {
  // A class that fails has been weighed for itself, and other libraries add nothing to that.
  if (!user.is_own && &user != problem.caller && !is_misplaced(problem)) return;
  const bool is_probe = guard.expects(problem.kind) || (guard.swallows_anything() && !user.is_own);
  if (is_probe || (!user.is_own && !concerns_libraries(problem))) {
    if (is_absence(problem) && !user.is_own) optional_.insert(problem.absent);
    return;
  }
  const Severity severity =
      user.is_own && !guard.swallows_anything() ? Severity::error : Severity::warning;

  const auto [position, is_new] = positions_.try_emplace(key_of(problem, user), conflicts_.size());
  if (is_new) conflicts_.emplace_back();
  Conflict& conflict = conflicts_[position->second];
  if (is_new || severity < conflict.severity) {
    // An error speaks for itself, and counts only what is an error too.
    conflict = {.severity = severity, .example = {problem, &user, failed}};
  } else if (severity > conflict.severity) {
    return;
  }
  ++conflict.count;
  if (conflict.users.size() < kMostCallers && std::ranges::count(conflict.users, &user) == 0) {
    conflict.users.push_back(&user);
  }
  const Problem& first = conflict.example.problem;
  if (problem.caller->source() != first.caller->source()) {
    conflict.other_jars.insert(place_phrase(*problem.caller));
  }
  if (conflict.second_subject.empty() && subject_of(problem) != subject_of(first)) {
    conflict.second_subject = subject_of(problem);
  }
}

Finding Findings::finding_of(const Conflict& conflict) {
  const auto& [problem, user, failed] = conflict.example;
  Finding finding{.kind = problem.kind, .severity = conflict.severity, .count = conflict.count};
  if (user != problem.caller) {
    finding.message =
        failed && failed != user
            ? fmt::format("{} uses {}, which cannot be loaded: ", located_phrase(*user),
                          class_phrase(failed->name))
            : located_phrase(*user) + " cannot be loaded: ";
  }
  finding.message += located_phrase(*problem.caller) + " " + problem.claim;
  if (is_absence(problem)) finding.message += " " + class_phrase(problem.absent);
  Advice advice = is_absence(problem)
                      ? advise_on_absence(world_, problem.caller, problem.absent, absence(problem))
                      : advise(world_, problem);
  finding.message += advice.cause;
  finding.fix = std::move(advice.fix);

  if (!conflict.second_subject.empty() || conflict.users.size() > 1) {
    finding.message += fmt::format(" {} more like it", conflict.count - 1);
    if (!conflict.second_subject.empty()) {
      finding.message += ", as with " + conflict.second_subject;
    }
    if (!conflict.other_jars.empty()) {
      finding.message += fmt::format(", also in {}", fmt::join(conflict.other_jars, ", "));
    }
    finding.message += ".";
  }
  for (const Class* type : conflict.users) finding.callers.push_back(class_phrase(type->name));
  finding.caller_source = source_name_of(*user, world_.jdk());
  if (const Class* other = other_side(problem)) {
    finding.target_source = source_name_of(*other, world_.jdk());
  } else if (user != problem.caller) {
    finding.target_source = source_name_of(*problem.caller, world_.jdk());
  }
  return finding;
}

Report Findings::report() && {
  for (const Conflict& conflict : conflicts_) findings_.push_back(finding_of(conflict));
  Report report;
  for (const Severity severity : {Severity::error, Severity::warning}) {
    std::ranges::copy_if(findings_, std::back_inserter(report.findings),
                         [&](const Finding& finding) { return finding.severity == severity; });
  }
  report.absent_optional = optional_.size();
  return report;
}

}  // namespace cattery::linkage
