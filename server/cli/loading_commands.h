#pragma once

namespace cattery::cli {

class RemoteCommands;

// classes, why and trace.
void add_loading_commands(RemoteCommands& commands);

}  // namespace cattery::cli
