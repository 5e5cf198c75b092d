#include "server/http/cidr.h"

#include <arpa/inet.h>

#include <algorithm>
#include <charconv>
#include <string>

namespace cattery::http {
namespace {

using AddressBytes = std::array<std::uint8_t, 16>;
constexpr std::array<std::uint8_t, 12> kIpv4Prefix{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff};

bool is_ipv4(const AddressBytes& bytes) {
  return std::equal(kIpv4Prefix.begin(), kIpv4Prefix.end(), bytes.begin());
}

std::optional<AddressBytes> address_bytes(std::string_view address) {
  const std::string text(address);
  AddressBytes bytes{};
  if (::inet_pton(AF_INET6, text.c_str(), bytes.data()) == 1) return bytes;
  std::ranges::copy(kIpv4Prefix, bytes.begin());
  if (::inet_pton(AF_INET, text.c_str(), &bytes[kIpv4Prefix.size()]) == 1) return bytes;
  return std::nullopt;
}

}  // namespace

std::optional<Cidr> Cidr::parse(std::string_view text) {
  const std::string_view address = text.substr(0, text.find('/'));
  const auto network = address_bytes(address);
  if (!network) return std::nullopt;
  if (address.size() == text.size()) return Cidr(*network, 128);

  const unsigned most = address.find(':') == std::string_view::npos ? 32 : 128;
  const char* const end = text.data() + text.size();
  unsigned bits = 0;
  const auto read = std::from_chars(text.data() + address.size() + 1, end, bits);
  if (read.ec != std::errc() || read.ptr != end || bits > most) return std::nullopt;
  return Cidr(*network, 128 - most + bits);
}

bool Cidr::contains(std::string_view address) const {
  const auto bytes = address_bytes(address.substr(0, address.find('%')));
  if (!bytes || is_ipv4(*bytes) != is_ipv4(network_)) return false;
  const unsigned whole = bits_ / 8;
  if (!std::equal(network_.begin(), network_.begin() + whole, bytes->begin())) return false;
  return bits_ % 8 == 0 || (network_[whole] ^ (*bytes)[whole]) >> (8 - bits_ % 8) == 0;
}

std::optional<std::string> canonical_address(std::string_view text) {
  const auto bytes = address_bytes(text);
  if (!bytes) return std::nullopt;
  std::array<char, INET6_ADDRSTRLEN> buffer{};
  const bool ipv4 = is_ipv4(*bytes);
  return ::inet_ntop(ipv4 ? AF_INET : AF_INET6, bytes->data() + (ipv4 ? kIpv4Prefix.size() : 0),
                     buffer.data(), buffer.size());
}

}  // namespace cattery::http
