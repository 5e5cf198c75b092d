#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>

#include "loaders/archive/limits.h"

namespace cattery::archive {

// The entry to write at each relative path; a folder's path ends in a slash.
using Plan = std::map<std::string, std::size_t>;

// Of the entries below `prefix`. Of two with one name the later counts, as it does for Java. A link
// becomes a copy of what it leads to. Throws Error if anything leads outside, or passes a limit.
Plan make_plan(const Zip& zip, std::string_view prefix, Budget& budget);

// Whether a desktop has put this beside the user's files, as with .DS_Store.
bool is_litter(std::string_view path);

}  // namespace cattery::archive
