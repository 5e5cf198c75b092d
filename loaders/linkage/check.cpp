#include "loaders/linkage/check.h"

#include <malloc.h>

#include <algorithm>
#include <set>

#include "loaders/linkage/linker.h"

namespace cattery::linkage {
namespace {

void adopt_named_classes(World& world, Loading& loading, Findings& findings,
                         const std::vector<std::string>& names) {
  for (std::string name : std::set(names.begin(), names.end())) {
    std::ranges::replace(name, '.', '/');
    Class* type = world.find(&world.app(), world.symbol(name));
    if (!type) {
      findings.add_absent_named_class(world.symbol(name));
      continue;
    }
    type->is_own = true;
    type->is_named = true;
    loading.load(*type);
    if (type->failure) findings.add(*type->failure, *type, {});
  }
}

std::optional<Report> run_check(const delegation::Loader& app, const Jdk& jdk,
                                const Options& options) {
  World world(app, jdk);
  std::vector<Class*> classes = world.read_app(options.threads, options.stop);
  if (options.stop.stop_requested()) return {};
  const std::size_t of_app = classes.size();

  Findings findings(world, check_class_path(app));
  Loading loading(world);
  Linker linker(world, loading, findings);
  adopt_named_classes(world, loading, findings, options.named_classes);

  // Of the shared loader's classes, only those that the app leads to are its concern.
  const std::vector<Class*>& shared = loading.shared_classes();
  for (std::size_t next = 0; next < of_app + shared.size(); ++next) {
    if (options.stop.stop_requested()) return {};
    if (next >= of_app) classes.push_back(shared[next - of_app]);
    Class& type = *classes[next];
    loading.load(type);
    if (type.failure) {
      findings.add_failure(type);
    } else {
      linker.link_references(type);
    }
  }
  for (const Class* type : classes) {
    if (options.stop.stop_requested()) return {};
    if (!type->failure) linker.link_inheritance(*type);
  }
  Report report = std::move(findings).report();
  report.classes = of_app;
  return report;
}

}  // namespace

Report check(const delegation::Loader& app, const Jdk& jdk, const Options& options) {
  std::optional<Report> report = run_check(app, jdk, options);
  // Otherwise the allocator keeps the many small blocks of a large app for as long as we run.
  malloc_trim(0);
  return report ? std::move(*report) : Report{.findings = {}, .is_abandoned = true};
}

}  // namespace cattery::linkage
