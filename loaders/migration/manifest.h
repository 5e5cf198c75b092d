#pragma once

#include <string>
#include <string_view>

// What a jar says about itself, once its content has changed.
namespace cattery::migration {

// With its names moved, also those that a line break splits, and without the entries' digests.
std::string convert_manifest(std::string_view text);

}  // namespace cattery::migration
