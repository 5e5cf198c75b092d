#pragma once

#include <filesystem>
#include <string>

#include "server/sessions/ledger.h"

// Where an app's sessions wait while none of its generations runs. docs/sessions.md describes the
// format. Whatever goes wrong is logged, and stops no app.
namespace cattery::deploy {

// Moves the ledger's sessions into the file. If that fails they stay in the ledger.
void save_sessions(const std::string& app, sessions::Ledger& ledger,
                   const std::filesystem::path& file);

// Moves them back. The file goes first, so that no crash can revive a session that ends later.
void load_sessions(const std::string& app, sessions::Ledger& ledger,
                   const std::filesystem::path& file);

}  // namespace cattery::deploy
