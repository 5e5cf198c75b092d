#pragma once

#include <CLI/App.hpp>

namespace cattery::cli {

// Ends the help of the program, and of each command, with what to expect and with examples.
void add_help_texts(CLI::App& program);

}  // namespace cattery::cli
