#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "loaders/delegation/policy.h"

namespace cattery::delegation {

enum class Route { child_first, parent_first, child_only };

// "com/shop/Cart.class" for "com.shop.Cart".
std::string path_of_class(std::string_view name);
std::string class_of_path(std::string_view path);

// The type that a file in META-INF/services/ is named after; "" for any other path.
std::string_view service_of_path(std::string_view path);

// Whether `path` is in the one list of what apps may see of the common loader.
bool is_common_api(std::string_view path);

// A policy, ready to answer for the path of a class or resource. A service file goes with the
// package of its type.
class Routes {
 public:
  explicit Routes(const Policy& policy);

  Route of(std::string_view path) const;
  bool hides_anything() const;

 private:
  struct Rule {
    std::string folder;
    Route route;
  };

  Route otherwise_;
  std::vector<Rule> rules_;  // The longest first.
};

}  // namespace cattery::delegation
