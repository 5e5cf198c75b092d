#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <set>

#include "server/heapdump/paths.h"

namespace cattery::unload {

// Finds what holds the loaders with these ids, from one heap dump, which pauses every app. The dump
// is in `folder`, which exists only during the call. Throws std::exception with the cause.
std::map<std::int64_t, heapdump::Path> explain(const std::set<std::int64_t>& loaders,
                                               const std::filesystem::path& folder);

// Forces a full collection, which pauses every app, and logs for how long.
void force_collection(std::size_t generations);

}  // namespace cattery::unload
