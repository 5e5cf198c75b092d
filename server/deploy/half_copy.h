#pragma once

#include <filesystem>
#include <string>

#include "server/descriptor/assemble.h"

namespace cattery::deploy {

// Why the app in `folder` looks as if its copy had paused, such as "It has lost WEB-INF/web.xml.";
// empty if it does not. `earlier` is the WAR or folder that it would replace, or empty. Throws
// std::runtime_error for a jar or a web.xml that is cut short, as deploying it would.
std::string sign_of_half_copy(const std::filesystem::path& folder,
                              const std::filesystem::path& earlier,
                              const descriptor::Surroundings& surroundings, int java_version);

}  // namespace cattery::deploy
