#include "server/deploy/staging.h"

#include <fmt/core.h>

#include "loaders/archive/checksum.h"
#include "loaders/archive/extract.h"
#include "loaders/classpath/index.h"
#include "loaders/classpath/web_resources.h"
#include "loaders/migration/convert.h"
#include "loaders/migration/detect.h"
#include "server/deploy/files.h"
#include "server/deploy/layout.h"
#include "server/log/log.h"

namespace cattery::deploy {
namespace {

// As on Tomcat, the first to hold a path wins: PreResources, then the app, then the others.
void mount_all(const std::vector<descriptor::Mount>& mounts, const Home& home,
               const fs::path& root) {
  const auto mount = [&](const descriptor::Mount& each) {
    const fs::path from = home.root / each.from;
    if (!fs::exists(from)) {
      throw std::runtime_error(fmt::format("{}: {} does not exist. Create it, or correct the base.",
                                           each.place, from.string()));
    }
    const auto copy = [&](const fs::path& file, const fs::path& to) {
      if (fs::is_directory(file) || (!each.wins && fs::exists(to))) return;
      fs::create_directories(to.parent_path());
      if (!fs::is_directory(to)) fs::remove(to);  // Other apps may have links to it.
      copy_file_and_time(file, to);
    };
    copy(from, root / each.to);
    for (const fs::path& below : list_below(from)) copy(from / below, root / each.to / below);
  };
  for (auto each = mounts.rbegin(); each != mounts.rend(); ++each) {
    if (each->wins) mount(*each);
  }
  for (const descriptor::Mount& each : mounts) {
    if (!each.wins) mount(each);
  }
}

std::optional<std::string> reason_to_convert(const bridge::AppPlan& plan) {
  const config::Conversion wanted = plan.settings.deploy.convert_javax;
  if (wanted == config::Conversion::never) return std::nullopt;
  if (wanted == config::Conversion::always) return "deploy.convert_javax says so";
  return migration::find_javax(plan.root, *plan.index);
}

}  // namespace

void unpack(const fs::path& release, const fs::path& root, const archive::Limits& limits,
            JarStore* jars) {
  const auto is_library = [jars, lib = root / "WEB-INF/lib"](const fs::path& file) {
    return jars && file.extension() == ".jar" && file.parent_path() == lib;
  };
  if (!fs::is_directory(release)) {
    return archive::extract(
        release, root, limits,
        [&](const archive::Entry& entry, const fs::path& to, const auto& write) {
          is_library(to) ? jars->place(to, entry.size, entry.crc, write) : write();
        });
  }
  copy_tree(release, root, [&](const fs::path& from, const fs::path& to) {
    const auto crc = is_library(to) ? archive::checksum_of_file(from) : std::nullopt;
    const auto write = [&] { copy_file_and_time(from, to); };
    crc ? jars->place(to, fs::file_size(from), *crc, write) : write();
  });
}

void read_app(const Stage& stage, const Setup& setup, bridge::AppPlan& plan, Start& report) {
  check_layout(plan.root);
  plan.settings = setup.settings;
  descriptor::Surroundings surroundings = stage.surroundings;
  surroundings.default_web_xmls = setup.default_web_xmls;
  const auto read_context = [&] {
    return descriptor::read_context(plan.root, setup.contexts, surroundings.property);
  };
  const auto build_index = [&] {
    return classpath::ClassPathIndex::of_app(
        plan.root, stage.java_version, setup.settings.loader.extra, setup.settings.limits.archive);
  };

  descriptor::Context context = read_context();
  mount_all(context.mounts, stage.home, plan.root);
  plan.index = build_index();
  if (const std::optional<std::string> reason = reason_to_convert(plan)) {
    const migration::Conversion done = migration::convert(plan.root, stage.converted);
    plan.index = build_index();
    context = read_context();
    report.converted = fmt::format("{}; {}", *reason, done.summary());
    report.warnings.insert(report.warnings.end(), done.warnings.begin(), done.warnings.end());
  }
  if (!plan.live_folder.empty() && !(context.mounts.empty() && report.converted.empty())) {
    plan.live_folder.clear();
    report.warnings.push_back(fmt::format(
        "deploy.development cannot serve it in place, since {}. Each change reloads it instead.",
        report.converted.empty() ? "its context file mounts other files into it"
                                 : "its pages are converted from javax.servlet"));
  }
  report.live_folder = plan.live_folder;

  descriptor::WebApp model = descriptor::assemble(plan.root, *plan.index, surroundings, context);
  for (const auto& [name, value] : setup.settings.parameters) model.context_params[name] = value;
  // False is Tomcat's default, which files often spell out. It must not undo loader.delegation.
  if (model.context.delegate.value_or(false)) {
    plan.settings.loader.policy.order = delegation::Order::parent_first;
  }
  report.warnings.insert(report.warnings.end(), model.warnings.begin(), model.warnings.end());
  plan.model = std::make_shared<const descriptor::WebApp>(std::move(model));
}

void complete_plan(Services& services, const Setup& setup, bridge::AppPlan& plan, Start& report) {
  read_app({services.home, services.home.converted(), services.host.java_version(),
            services.surroundings(setup.settings.loader)},
           setup, plan, report);
  if (!report.converted.empty()) {
    log::info("{}: converted from javax.servlet, since {}.", plan.name, report.converted);
  }
  classpath::unpack_web_resources(*plan.index, plan.resources, setup.settings.limits.archive);
}

}  // namespace cattery::deploy
