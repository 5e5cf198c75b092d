#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace cattery::admin {

// Each throws std::runtime_error, which never holds the token.
std::string read_token(const std::filesystem::path& file);
// Makes the file first if there is none.
std::string provide_token(const std::filesystem::path& file);

// Takes the same time whatever the two have in common.
bool same_token(std::string_view a, std::string_view b);

}  // namespace cattery::admin
