#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "loaders/delegation/loader.h"
#include "server/bridge/app_plan.h"

namespace cattery::deploy {

// A staged app as the link checker sees it.
struct LinkSubject {
  // `parents` are as in descriptor::Surroundings, and must outlive it.
  LinkSubject(const bridge::AppPlan& plan, std::vector<const classpath::ClassPathIndex*> parents);

  // The loader that the app would get, with its parents.
  delegation::Loader loader() const;
  // Two subjects of one process with the same digest have the same findings. It reads the classes
  // that lie outside jars, and throws std::runtime_error if it cannot.
  std::size_t digest() const;

  std::shared_ptr<const classpath::ClassPathIndex> index;
  std::vector<const classpath::ClassPathIndex*> parents;
  delegation::Policy policy;
  std::vector<std::string> named_classes;  // By its descriptors and annotations.
};

}  // namespace cattery::deploy
