#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// What becomes of one file, in a jar or outside. `path` is relative to the top of either.
namespace cattery::migration {

// A larger file is data, and is not looked into.
constexpr std::uint64_t kLargestContent = 64 << 20;

// Files that visitors may download stay as they are, unless they are pages.
enum class Audience { app, visitors };

// JSP pages, their fragments, tag files and Facelets, by the ending of the name.
bool is_page(std::string_view path);

// The new bytes, or nothing to keep them. A class that cannot be converted stays, with a warning.
std::optional<std::string> convert_content(std::string_view path, std::string_view bytes,
                                           Audience audience, std::vector<std::string>& warnings);

}  // namespace cattery::migration
