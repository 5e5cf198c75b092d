#pragma once

#include <mutex>
#include <utility>
#include <vector>

#include "loaders/linkage/report.h"

namespace cattery::deploy {

// What a generation's link check has found so far. Any thread may use it. It may outlive the
// generation, and holds only text.
class Findings {
 public:
  enum class State { running, done, abandoned, failed };
  struct View {
    State state = State::running;
    std::vector<linkage::Finding> list;
  };

  View view() const {
    const std::lock_guard lock(mutex_);
    return view_;
  }

  void set(View view) {
    const std::lock_guard lock(mutex_);
    view_ = std::move(view);
  }

 private:
  mutable std::mutex mutex_;
  View view_;
};

}  // namespace cattery::deploy
