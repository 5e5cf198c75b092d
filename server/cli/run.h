#pragma once

#include <filesystem>

namespace cattery::cli {

// `cattery run`: serves `home` until a signal asks it to stop, then ends the process.
[[noreturn]] void run(const std::filesystem::path& home);

}  // namespace cattery::cli
