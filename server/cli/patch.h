#pragma once

#include "server/cli/remote_commands.h"

namespace cattery::cli {

// `cattery patch APP FILE...`
void add_patch(RemoteCommands& remote);

}  // namespace cattery::cli
