#include "server/admin/token.h"

#include <fmt/format.h>
#include <openssl/crypto.h>
#include <openssl/rand.h>
#include <openssl/sha.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/trim.hpp>
#include <stdexcept>

#include "server/deploy/files.h"
#include "server/http/syntax.h"

namespace cattery::admin {

std::string read_token(const std::filesystem::path& file) {
  std::string token = boost::trim_copy(deploy::read_text(file).value_or(""));
  if (token.empty() || !std::ranges::all_of(token, [](char c) { return c > ' ' && c < 0x7f; })) {
    throw std::runtime_error(fmt::format(
        "{} must hold one word of plain ASCII, with no byte order mark. Without that file, the "
        "server makes a new token when it starts.",
        file.string()));
  }
  return token;
}

std::string provide_token(const std::filesystem::path& file) {
  if (!std::filesystem::exists(file)) {
    std::array<unsigned char, 32> bytes{};
    if (RAND_bytes(bytes.data(), bytes.size()) != 1) {
      throw std::runtime_error("The system gave no random numbers for the admin token.");
    }
    deploy::replace_with_text(file, fmt::format("{:02x}", fmt::join(bytes, "")));
  }
  return read_token(file);
}

bool is_authorised(const http::Fields& request, std::string_view scheme, std::string_view secret) {
  std::string_view given = request.find("Authorization").value_or("");
  if (!http::equals_ignoring_case(http::syntax::take_until(given, ' '), scheme)) return false;
  const auto digest = [](std::string_view text) {
    std::array<unsigned char, SHA256_DIGEST_LENGTH> result{};
    SHA256(reinterpret_cast<const unsigned char*>(text.data()), text.size(), result.data());
    return result;
  };
  return CRYPTO_memcmp(digest(given).data(), digest(secret).data(), SHA256_DIGEST_LENGTH) == 0;
}

}  // namespace cattery::admin
