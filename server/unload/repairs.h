#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace cattery::unload {

class Remains;

// Releases one kind of thing that can pin a retired loader, and reports each one that it finds. It
// runs in every pass, so it does nothing, cheaply, where there is nothing to do. It must not make
// the JDK initialise a part that nobody uses.
// One with no name is the server's own bookkeeping, which cannot be switched off.
struct Repair {
  std::string_view name;  // In reports and in deploy.skip_repairs. A name never changes.
  void (*run)(Remains& remains);
};

// In the order in which they run.
std::span<const Repair> all_repairs();
std::vector<std::string_view> repair_names();

}  // namespace cattery::unload
