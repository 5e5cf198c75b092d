#pragma once

#include <string>

#include "server/bridge/loader_natives.h"
#include "server/core/object.h"

// Loading classes without running any of their code.
namespace cattery::bridge {

// A Java shell over `loader`, which must outlive it, without the start that would run its drivers.
core::Object bare_shell(const delegation::Loader& loader, const core::Object& parent, Side side);

// Loads a class, and links it if it is the shell's own. A null shell stands for the JDK's loaders.
// Returns what the JVM throws; empty if nothing.
std::string try_linking(const core::Object& shell, const std::string& name);

}  // namespace cattery::bridge
