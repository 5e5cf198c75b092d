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

// How the common loader shares a class or resource with apps. Where it has none, theirs is used.
enum class Share {
  hidden,
  offered,  // In the order that the app's policy gives.
  fixed,    // The server and its apps must agree on it, so no policy reorders or hides it.
};

// From the one list of what apps may see of the common loader.
Share share_of(std::string_view path);

// A policy, ready to answer for the path of a class or resource. A service file goes with the
// package of its type.
class Routes {
 public:
  explicit Routes(const Policy& policy);

  Route of(std::string_view path) const;
  // What decided that, such as "loader.parent_first lists org.slf4j".
  std::string reason(std::string_view path) const;
  bool hides_anything() const;

 private:
  struct Rule {
    std::string folder;
    Route route;
  };

  // Null if no list covers it.
  const Rule* rule_for(std::string_view path) const;

  Route otherwise_;
  std::vector<Rule> rules_;  // The longest first.
};

}  // namespace cattery::delegation
