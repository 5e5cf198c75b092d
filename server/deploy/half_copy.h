#pragma once

#include <filesystem>
#include <string>

#include "server/deploy/services.h"

namespace cattery::deploy {

// Why the app in `folder` looks as if its copy had paused, such as "It has lost WEB-INF/web.xml.";
// empty if it does not. `earlier` is the WAR or folder that it would replace, or empty. Throws
// std::runtime_error for a jar or a web.xml that is cut short, as deploying it would.
std::string sign_of_half_copy(const std::filesystem::path& folder,
                              const std::filesystem::path& earlier, Services& services,
                              const config::AppSettings& settings);

}  // namespace cattery::deploy
