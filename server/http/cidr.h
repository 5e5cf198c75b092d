#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace cattery::http {

// A range of IP addresses. An IPv4 address is the same as its mapped form, "::ffff:10.0.0.1".
class Cidr {
 public:
  // Such as "10.0.0.0/8" or "fd00::/8"; a lone address is a range of one. No name is looked up.
  static std::optional<Cidr> parse(std::string_view text);

  // False for what is no address, and for one of the other family. A zone ("%eth0") is ignored.
  bool contains(std::string_view address) const;

 private:
  using Bytes = std::array<std::uint8_t, 16>;
  Cidr(const Bytes& network, unsigned bits) : network_(network), bits_(bits) {}

  Bytes network_;
  unsigned bits_;
};

// As a Peer would give it. Nothing for what is no IP address.
std::optional<std::string> canonical_address(std::string_view text);

}  // namespace cattery::http
