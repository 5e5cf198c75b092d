#include "server/deploy/patches.h"

#include <fmt/format.h>

#include "loaders/classfile/names.h"
#include "loaders/linkage/swap.h"
#include "loaders/migration/content.h"

namespace cattery::deploy {
namespace {

constexpr int kMajorVersionOverJava = 44;

}  // namespace

Patches::Plan Patches::compare(bridge::ClassFiles classes) const {
  Plan plan;
  for (auto& [name, bytes] : classes) {
    try {
      compare_class(name, std::move(bytes), plan);
    } catch (const classfile::FormatError& error) {
      plan.obstacles.push_back(
          fmt::format("{} is not a sound class file: {}.", name, error.what()));
    }
  }
  return plan;
}

void Patches::compare_class(const std::string& name, std::string bytes, Plan& plan) const {
  const classpath::ResourceEntry* released = index_->find(classfile::path_of(name));
  if (!released || released->is_folder) {
    return plan.obstacles.push_back(name + " is no class of this app, and a patch cannot add one.");
  }
  if (converts_) {
    bytes =
        migration::convert_content(released->path, bytes, migration::Audience::app, plan.cautions)
            .value_or(bytes);
  }
  const std::string running = patched_.contains(name) ? patched_.at(name).bytes : released->read();
  if (bytes == running) return plan.unchanged.push_back(name);

  const classfile::ClassFile before = classfile::parse(running);
  const classfile::ClassFile after = classfile::parse(bytes);
  std::vector<std::string> obstacles = linkage::obstacles_to_swap(before, after);
  if (const int java = after.major_version - kMajorVersionOverJava; java > java_version_) {
    obstacles.push_back(
        fmt::format("is compiled for Java {}, but the server runs {}", java, java_version_));
  }
  if (!obstacles.empty()) {
    return plan.obstacles.push_back(fmt::format("{} {}.", name, fmt::join(obstacles, "; ")));
  }
  if (const auto parts = linkage::changes_read_once(before, after); !parts.empty()) {
    plan.cautions.push_back(fmt::format("{} changes {}, which a running app does not use again.",
                                        name, fmt::join(parts, " and ")));
  }
  plan.changed.emplace(name, std::move(bytes));
}

void Patches::apply(const Plan& plan, const core::LoaderHandle& loader) {
  if (plan.changed.empty()) return;
  bridge::hot_swap(loader, plan.changed);
  const auto now = std::chrono::system_clock::now();
  for (const auto& [name, bytes] : plan.changed) {
    patched_[name] = {bytes, now};
    if (bytes == index_->find(classfile::path_of(name))->read()) patched_.erase(name);
  }
}

std::vector<Patched> Patches::list() const {
  std::vector<Patched> all;
  all.reserve(patched_.size());
  for (const auto& [name, version] : patched_) all.push_back({name, version.at});
  return all;
}

}  // namespace cattery::deploy
