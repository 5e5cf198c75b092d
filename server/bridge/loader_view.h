#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "loaders/delegation/explain.h"

namespace cattery::core {
struct LoaderHandle;
}

namespace cattery::bridge {

struct LoadedClass {
  enum class State { loaded, linked, initialised, failed };

  std::string name;
  delegation::Place place;
  State state;
};

// Looks into a generation's loader, and changes nothing there. It pins the loader while it lives.
class LoaderView {
 public:
  // Nothing if `handle` is null, or its loader has been closed.
  static std::optional<LoaderView> of(std::shared_ptr<const core::LoaderHandle> handle);

  int generation() const { return generation_; }

  // Those that it, or a loader beneath it, has defined. By name.
  std::vector<LoadedClass> classes() const;
  // How many it has defined itself. It is far quicker than classes().
  std::size_t count_classes() const;
  const std::shared_ptr<const delegation::Loader>& logic() const { return logic_; }
  delegation::Explanation explain(std::string_view class_or_resource) const;

 private:
  LoaderView() = default;

  std::shared_ptr<const core::LoaderHandle> handle_;
  std::shared_ptr<const delegation::Loader> logic_;
  std::int64_t id_ = 0;
  int generation_ = 0;
};

}  // namespace cattery::bridge
