#include "server/cli/commands.h"

int main(int argc, char** argv) { return cattery::cli::execute(argc, argv); }
