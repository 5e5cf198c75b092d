#pragma once

#include <fmt/core.h>

#include <functional>
#include <memory>
#include <string>
#include <utility>

#include "server/unload/ownership.h"

namespace cattery::unload {

struct Census;

// What a repair works on: a stopped generation, in one pass over all the repairs.
class Remains : public Ownership {
 public:
  struct Circumstances {
    // Its loader has survived a collection, so repairs that pause every app are worth their cost.
    bool has_survived = false;
    bool may_walk_heap = true;
    // A newer generation of the app started before this one stopped.
    bool was_overlapped = false;
  };

  Remains(Object loader, Circumstances circumstances, std::function<void(std::string)> on_report)
      : Ownership(std::move(loader)),
        circumstances(circumstances),
        on_report_(std::move(on_report)) {}

  bool may_search_heap() const { return circumstances.has_survived && circumstances.may_walk_heap; }

  // Tells the app's author of one thing that was done: a sentence that names it, and if that is not
  // plain, another on what the app should do instead.
  template <typename... Args>
  void report(fmt::format_string<Args...> format, Args&&... args) const {
    on_report_(fmt::format(format, std::forward<Args>(args)...));
  }

  const Circumstances circumstances;
  std::shared_ptr<Census> census;  // See census_of().

 private:
  std::function<void(std::string)> on_report_;
};

}  // namespace cattery::unload
