#pragma once

#include <memory>
#include <string>
#include <vector>

#include "loaders/linkage/jdk.h"
#include "server/config/config.h"

namespace cattery::bridge {

// What the user asks of the JVM, in `core` and in the variables that the JVM reads by itself. Of
// two options that disagree, the later counts.
std::vector<std::string> requested_options(const config::Core& core);

// Opens what Tomcat's start script does, and apps have come to rely on.
void open_usual_packages();
// The same as options, if an agent may need it before the JVM has started. Otherwise none, since
// they keep the JVM from using its archived module graph.
std::vector<std::string> opening_options(const config::Core& core);

// The classes of this process's JVM, which must be running, and those of the agents that `core`
// names, whether or not they run. It loads none of them. Throws std::runtime_error.
std::unique_ptr<const linkage::Jdk> running_jdk(const config::Core& core);

// The jars that requested_options() put on the system path.
std::vector<std::filesystem::path> system_jars(const config::Core& core);

}  // namespace cattery::bridge
