#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "loaders/delegation/loader.h"

// What an app's loader would do with a name, and why. Nothing is loaded for it.
namespace cattery::delegation {

// Where a class or resource is.
struct Place {
  std::string loader;  // "app", "shared", "common" or "system"; or one that the app has made.
  std::string source;  // A jar, a folder or a JDK module. Empty for a class that has no file.

  bool operator==(const Place&) const = default;
};

// What only the JVM knows.
class Witness {
 public:
  // Where the class is from, if the JVM has noted it for the app's loader.
  virtual std::optional<Place> loaded(const std::string& name) const = 0;
  // The sources of the JDK's and its agents' copies, the winner first.
  virtual std::vector<std::string> system_class(const std::string& name) const = 0;
  virtual std::vector<std::string> system_resource(const std::string& path) const = 0;

 protected:
  ~Witness() = default;
};

struct Explanation {
  enum class Outcome { answers, misses, skipped, not_reached };

  struct Stage {
    Step step;
    Outcome outcome;
    std::string detail;  // What it has, or why it is skipped.
  };

  struct Loser {
    Place place;
    bool is_hidden;  // The app would not get it even if it were the only one.
    std::string reason;
  };

  std::string name;  // "com.shop.Cart$Line", or a resource's path.
  bool is_class = false;
  std::vector<Stage> stages;       // All five, in the order that they are taken.
  std::optional<Step> step;        // The one that answers now.
  std::optional<Step> first_step;  // For a class that is loaded, the one that answered at first.
  std::optional<Place> winner;
  Route route = Route::child_first;
  std::string route_reason;
  std::vector<Loser> shadowed;
  std::vector<std::string> similar;  // If nobody has it: names that end alike.
};

// `typed` is a class or resource as people write one: "com.shop.Cart", "com.shop.Cart.Line",
// "com/shop/Cart.class" or "/log4j2.xml".
Explanation explain(const Loader& app, std::string_view typed, const Witness& witness);

}  // namespace cattery::delegation
