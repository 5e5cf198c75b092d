#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace cattery::linkage {

// What the `system` step can answer: the JDK that the app runs on, and the jars of its agents.
// Names are internal ones, such as "java/lang" and "java/lang/String". A check calls it only from
// the thread that called check(), and asks for each package and class once.
class Jdk {
 public:
  struct Package {
    std::string module;        // Such as "java.base".
    bool is_exported = false;  // To unnamed modules. --add-exports and --add-opens count.
  };

  virtual ~Jdk() = default;

  // Such as 17.
  virtual int feature_version() const = 0;
  virtual bool allows_preview() const { return false; }

  // Nothing unless a module of the boot layer holds the package.
  virtual std::optional<Package> package(std::string_view name) const = 0;
  // A class file from such a package, or nothing.
  virtual std::optional<std::string> read(std::string_view class_name) const = 0;

  // A class file that an agent has put on the system path. Asked for all other packages.
  virtual std::optional<std::string> read_from_agents(std::string_view) const { return {}; }
};

}  // namespace cattery::linkage
