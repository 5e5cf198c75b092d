#pragma once

#include <string>

#include "server/heapdump/graph.h"

// The steps of a path, as "HOW -> WHAT". They hold names from the program, and of its data only the
// names of threads.
namespace cattery::heapdump {

std::string describe(const Graph& graph, const Root& root);
std::string describe(const Graph& graph, const Edge& edge);

}  // namespace cattery::heapdump
