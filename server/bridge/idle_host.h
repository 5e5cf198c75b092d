#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "loaders/linkage/jdk.h"
#include "server/config/config.h"
#include "server/descriptor/assemble.h"

namespace cattery::bridge {

// In place of a Host, for looking at an app without running it. Its JVM has the modules that the
// server's would have, and none of its agents, ports, heap, drivers or resources.
class IdleHost {
 public:
  // `lib` holds our own jars. The process must have no other thread. Throws std::runtime_error, as
  // does the rest.
  IdleHost(const config::Config& config, const std::filesystem::path& lib);

  const linkage::Jdk& jdk() const { return *jdk_; }
  // The result refers to this host.
  descriptor::Surroundings surroundings(const config::Loader& settings);

 private:
  std::optional<std::string> property(const std::string& name) const;

  std::filesystem::path lib_;
  std::vector<std::string> requested_;
  std::unique_ptr<const linkage::Jdk> jdk_;
  std::vector<std::shared_ptr<const classpath::ClassPathIndex>> indexes_;
};

}  // namespace cattery::bridge
