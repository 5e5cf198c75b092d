#pragma once

#include <cstdint>
#include <functional>
#include <memory>

namespace cattery::core {
struct LoaderHandle;
}

namespace cattery::unload {

// Notes the process-wide defaults before and after its scope, a generation's start, so that those
// which the app replaces can be put back when it retires.
class StartWatch {
 public:
  // Asked at the end, since the start makes the loader. One that failed may have made none.
  using GetLoader = std::function<std::shared_ptr<const core::LoaderHandle>()>;

  explicit StartWatch(GetLoader loader);
  StartWatch(const StartWatch&) = delete;
  ~StartWatch();

 private:
  GetLoader loader_;
  std::uint64_t began_;
};

}  // namespace cattery::unload
