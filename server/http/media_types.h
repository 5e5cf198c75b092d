#pragma once

#include <map>
#include <string>
#include <string_view>

namespace cattery::http {

// From an extension, in lower case and without its dot, to a media type.
using MediaTypes = std::map<std::string, std::string>;

// The type of a file by its name or path: from `overrides`, else built in, else empty.
std::string_view media_type(std::string_view name, const MediaTypes& overrides = {});

}  // namespace cattery::http
