#pragma once

#include <string>
#include <vector>

namespace cattery::delegation {

enum class Order { child_first, parent_first };

// Who answers first for an app's classes and resources. A listed package, such as "org.slf4j",
// stands for its sub-packages too; where two lists cover a name, the longer package decides.
struct Policy {
  Order order = Order::child_first;
  std::vector<std::string> parent_first;
  std::vector<std::string> child_first;
  std::vector<std::string> hidden;  // The app cannot see these in its parent.

  bool operator==(const Policy&) const = default;
};

}  // namespace cattery::delegation
