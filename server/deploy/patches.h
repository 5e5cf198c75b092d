#pragma once

#include <memory>
#include <string>
#include <vector>

#include "loaders/classpath/index.h"
#include "server/bridge/hot_swap.h"
#include "server/deploy/status.h"

namespace cattery::deploy {

// The hot swaps of one generation. Not for two threads at once.
class Patches {
 public:
  // A patch, compared with what the generation runs.
  struct Plan {
    bridge::ClassFiles changed;
    std::vector<std::string> unchanged;
    std::vector<std::string> obstacles;  // A sentence each.
    std::vector<std::string> cautions;   // Of what can be swapped, but may then have no effect.
  };

  // With `converts`, classes are converted from javax.servlet, as the app was.
  Patches(std::shared_ptr<const classpath::ClassPathIndex> index, int java_version, bool converts)
      : index_(std::move(index)), java_version_(java_version), converts_(converts) {}

  Plan compare(bridge::ClassFiles classes) const;
  // For a plan without obstacles. Throws std::runtime_error, and then nothing has changed.
  void apply(const Plan& plan, const core::LoaderHandle& loader);

  // The classes that differ from the release, by name.
  std::vector<Patched> list() const;

 private:
  struct Version {
    std::string bytes;
    std::chrono::system_clock::time_point at;
  };

  void compare_class(const std::string& name, std::string bytes, Plan& plan) const;

  std::shared_ptr<const classpath::ClassPathIndex> index_;
  int java_version_;
  bool converts_;
  std::map<std::string, Version> patched_;
};

}  // namespace cattery::deploy
