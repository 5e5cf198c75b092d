#pragma once

#include <filesystem>

#include "server/config/config.h"

// Refuses apps whose files are arranged so that they would run wrongly, or show what they should
// not. Each throws std::runtime_error.
namespace cattery::deploy {

// Of the user's own WAR or folder.
void check_links(const std::filesystem::path& app, const config::Deploy& settings);

// Of the unpacked copy.
void check_layout(const std::filesystem::path& root);

}  // namespace cattery::deploy
