#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "server/http/fields.h"

namespace cattery::admin {

// Each throws std::runtime_error, which never holds the token.
std::string read_token(const std::filesystem::path& file);
// Makes the file first if there is none.
std::string provide_token(const std::filesystem::path& file);

// Whether the request gives that secret. It takes the same time whatever the two have in common.
bool is_authorised(const http::Fields& request, std::string_view scheme, std::string_view secret);

}  // namespace cattery::admin
