#include "server/deploy/link_subject.h"

#include <boost/container_hash/hash.hpp>

#include "server/descriptor/web_app.h"

namespace cattery::deploy {
namespace {

std::vector<std::string> classes_named_in(const descriptor::WebApp& model) {
  std::vector<std::string> names = model.listeners;
  for (const descriptor::Filter& filter : model.filters) {
    if (filter.class_name) names.push_back(*filter.class_name);
  }
  for (const descriptor::Servlet& servlet : model.servlets) {
    if (servlet.class_name && servlet.enabled.value_or(true)) names.push_back(*servlet.class_name);
  }
  return names;
}

}  // namespace

LinkSubject::LinkSubject(const bridge::AppPlan& plan,
                         std::vector<const classpath::ClassPathIndex*> parents)
    : index(plan.index),
      parents(std::move(parents)),
      policy(plan.settings.loader.policy),
      named_classes(classes_named_in(*plan.model)) {}

delegation::Loader LinkSubject::loader() const {
  using delegation::Loader;
  const auto above = [](const classpath::ClassPathIndex* index,
                        std::shared_ptr<const Loader> parent, Loader::Sight sight) {
    delegation::Policy parent_first;
    parent_first.order = delegation::Order::parent_first;
    const std::shared_ptr<const classpath::ClassPathIndex> borrowed(std::shared_ptr<void>(), index);
    return std::make_shared<const Loader>(borrowed, parent_first, std::move(parent), sight);
  };
  const auto common = above(parents.back(), nullptr, Loader::Sight::everything);
  return {index, policy, above(parents.front(), common, Loader::Sight::common_api)};
}

std::size_t LinkSubject::digest() const {
  std::size_t digest = 0;
  const auto add = [&](const auto&... parts) { (boost::hash_combine(digest, parts), ...); };
  // A parent's index lasts as long as the process, so its address stands for it.
  add(parents, named_classes, policy.order, policy.parent_first, policy.child_first, policy.hidden);
  for (const auto& source : index->sources()) {
    add(source->name(), source->role(), source->fingerprint());
    if (source->is_jar()) continue;
    for (const classpath::ResourceEntry& entry : source->entries()) {
      if (entry.is_folder) continue;
      add(entry.path);
      if (entry.path.ends_with(".class") || entry.path.starts_with("META-INF/")) add(entry.read());
    }
  }
  return digest;
}

}  // namespace cattery::deploy
