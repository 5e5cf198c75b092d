#pragma once

#include <string>
#include <string_view>

// The parts of `cattery hash-password`.
namespace cattery::cli {

// Asks twice at a terminal, without echo, or else reads standard input's one line. Throws
// std::runtime_error, without quoting it, if no client could send what it got.
std::string read_password();

// The keys `password` and `digests` of one of security.users, as YAML.
std::string user_settings(std::string_view user, std::string_view realm, std::string_view password);

}  // namespace cattery::cli
