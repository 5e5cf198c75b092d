#pragma once

namespace cattery::cli {

// Carries out a command line. Returns 0 for success, 1 for a failure and 2 for wrong usage.
int execute(int argc, char** argv);

}  // namespace cattery::cli
