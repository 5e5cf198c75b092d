#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// The pieces that field values are made of (RFC 9110, section 5.6).
namespace cattery::http::syntax {

bool is_token(std::string_view text);

// Whether it is a host name or an address, perhaps with a port.
bool is_host(std::string_view text);

// Without the spaces and tabs around it.
std::string_view trim(std::string_view text);

// Removes what comes before the first `separator`, and that too, from `rest`. Returns it trimmed.
std::string_view take_until(std::string_view& rest, char separator);

// A parameter of a value such as `form-data; name="a"`, without its quotes.
std::optional<std::string> parameter(std::string_view value, std::string_view name);

// From 1 to 65535, in digits alone.
std::optional<std::uint16_t> parse_port(std::string_view text);

struct Authority {
  std::string_view host;  // An IPv6 address keeps its brackets.
  std::optional<std::uint16_t> port;
};

// Takes apart a value such as "example.org:8080".
Authority split_authority(std::string_view text);

}  // namespace cattery::http::syntax
