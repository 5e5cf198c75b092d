#include "server/password/password.h"

#include <fmt/format.h>
#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/rand.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <utility>
#include <vector>

namespace cattery::password {
namespace {

using Bytes = std::vector<unsigned char>;

constexpr std::string_view kScrypt = "scrypt";
constexpr std::string_view kPlain = "plain";
constexpr std::size_t kSaltSize = 16;
constexpr std::size_t kKeySize = 32;
// A damaged value must neither match by chance, nor take all the memory or hours of work.
constexpr std::size_t kLeastKeySize = 16;
constexpr std::size_t kMostKeySize = 1024;
constexpr std::uint64_t kMostMemory = std::uint64_t{256} << 20;
constexpr int kMostIterations = 10'000'000;

void require(int openssl_result) {
  if (openssl_result != 1) throw std::runtime_error("OpenSSL could not hash the password.");
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t start = 0, end = 0; end != std::string_view::npos; start = end + 1) {
    end = text.find(separator, start);
    parts.push_back(text.substr(start, end - start));
  }
  return parts;
}

// 0 unless it is a number from 1 to `most`.
int count_in(std::string_view text, int most) {
  int count = 0;
  const char* end = std::from_chars(text.begin(), text.end(), count).ptr;
  return end == text.end() && count > 0 && count <= most ? count : 0;
}

Bytes bytes_of(std::string_view text) { return {text.begin(), text.end()}; }

std::string to_hex(const Bytes& bytes) { return fmt::format("{:02x}", fmt::join(bytes, "")); }

std::optional<Bytes> from_hex(std::string_view text) {
  Bytes bytes(text.size() / 2 + 1);
  std::size_t size = 0;
  if (OPENSSL_hexstr2buf_ex(bytes.data(), bytes.size(), &size, std::string(text).c_str(), '\0') !=
      1) {
    return std::nullopt;
  }
  bytes.resize(size);
  return bytes;
}

// Empty if it is malformed.
Bytes from_base64(std::string_view text) {
  Bytes bytes(text.size());
  const int size =
      EVP_DecodeBlock(bytes.data(), bytes_of(text).data(), static_cast<int>(text.size()));
  bytes.resize(std::max<std::ptrdiff_t>(0, size - std::ranges::count(text, '=')));
  return bytes;
}

Bytes digest_of(const EVP_MD* type, const Bytes& first, const Bytes& second = {}) {
  Bytes both = first;
  std::ranges::copy(second, std::back_inserter(both));
  Bytes result(EVP_MD_get_size(type));
  require(EVP_Digest(both.data(), both.size(), result.data(), nullptr, type, nullptr));
  return result;
}

Verdict compare(const Bytes& derived, const Bytes& stored) {
  if (derived.size() != stored.size()) return Verdict::unreadable;
  return CRYPTO_memcmp(derived.data(), stored.data(), stored.size()) == 0 ? Verdict::match
                                                                          : Verdict::mismatch;
}

bool is_key(const std::optional<Bytes>& key) {
  return key && key->size() >= kLeastKeySize && key->size() <= kMostKeySize;
}

struct Scrypt {
  // 32 MiB for each hash. Three passes make up for taking no more than that.
  int log_n = 15;
  int r = 8;
  int p = 3;
  Bytes salt = Bytes(kSaltSize);
  Bytes key = Bytes(kKeySize);

  // With no `out`, it only checks the costs.
  int run(std::string_view password, unsigned char* out) const {
    return EVP_PBE_scrypt(password.data(), password.size(), salt.data(), salt.size(),
                          std::uint64_t{1} << log_n, r, p, kMostMemory, out, key.size());
  }

  Bytes derive(std::string_view password) const {
    Bytes derived(key.size());
    require(run(password, derived.data()));
    return derived;
  }
};

std::optional<Scrypt> parse_scrypt(std::string_view text) {
  const auto parts = split(text, ':');
  if (parts.size() != 6 || parts[0] != kScrypt) return std::nullopt;
  auto salt = from_hex(parts[4]);
  auto key = from_hex(parts[5]);
  if (!salt || salt->empty() || !key || !is_key(key)) return std::nullopt;
  Scrypt scrypt{count_in(parts[1], 24), count_in(parts[2], 64), count_in(parts[3], 64),
                std::move(*salt), std::move(*key)};
  if (scrypt.run("", nullptr) != 1) return std::nullopt;
  return scrypt;
}

// By the names that Java gives them.
struct Algorithm {
  std::string_view name;
  const EVP_MD* (*type)();
  bool is_pbkdf2 = false;
};

const Algorithm* algorithm_named(std::string_view name) {
  static constexpr auto kAll = std::to_array<Algorithm>({
      {"MD5", EVP_md5},
      {"SHA", EVP_sha1},
      {"SHA-1", EVP_sha1},
      {"SHA-256", EVP_sha256},
      {"SHA-384", EVP_sha384},
      {"SHA-512", EVP_sha512},
      {"PBKDF2WithHmacSHA1", EVP_sha1, true},
      {"PBKDF2WithHmacSHA256", EVP_sha256, true},
      {"PBKDF2WithHmacSHA384", EVP_sha384, true},
      {"PBKDF2WithHmacSHA512", EVP_sha512, true},
  });
  const auto* found = std::ranges::find_if(kAll, [name](const Algorithm& each) {
    return std::ranges::equal(each.name, name, [](unsigned char a, unsigned char b) {
      return std::tolower(a) == std::tolower(b);
    });
  });
  return found == kAll.end() ? nullptr : found;
}

// Base64 of the digest, and then of the salt if there is one.
Verdict verify_labelled(std::string_view password, std::string_view stored, const EVP_MD* type) {
  const Bytes both = from_base64(stored.substr(stored.find('}') + 1));
  const int size = EVP_MD_get_size(type);
  if (std::cmp_less(both.size(), size)) return Verdict::unreadable;
  return compare(digest_of(type, bytes_of(password), Bytes(both.begin() + size, both.end())),
                 Bytes(both.begin(), both.begin() + size));
}

Verdict verify_iterated(std::string_view password, std::string_view stored,
                        const Algorithm& algorithm) {
  auto parts = split(stored, '$');
  if (parts.size() == 1 && !algorithm.is_pbkdf2) parts = {"", "1", stored};
  if (parts.size() != 3) return Verdict::unreadable;
  const auto salt = from_hex(parts[0]);
  const int iterations = count_in(parts[1], kMostIterations);
  const auto key = from_hex(parts[2]);
  if (!salt || iterations == 0 || !key || !is_key(key)) return Verdict::unreadable;

  Bytes derived(key->size());
  if (algorithm.is_pbkdf2) {
    require(PKCS5_PBKDF2_HMAC(password.data(), static_cast<int>(password.size()), salt->data(),
                              static_cast<int>(salt->size()), iterations, algorithm.type(),
                              static_cast<int>(derived.size()), derived.data()));
  } else {
    derived = digest_of(algorithm.type(), *salt, bytes_of(password));
    for (int i = 1; i < iterations; ++i) derived = digest_of(algorithm.type(), derived);
  }
  return compare(derived, *key);
}

const EVP_MD* digest_type(std::string_view algorithm) {
  if (algorithm == "MD5") return EVP_md5();
  return algorithm == "SHA-256" ? EVP_sha256() : nullptr;
}

}  // namespace

std::string hash(std::string_view password) {
  Scrypt scrypt;
  require(RAND_bytes(scrypt.salt.data(), static_cast<int>(scrypt.salt.size())));
  return fmt::format("{}:{}:{}:{}:{}:{}", kScrypt, scrypt.log_n, scrypt.r, scrypt.p,
                     to_hex(scrypt.salt), to_hex(scrypt.derive(password)));
}

bool is_hash(std::string_view text) { return parse_scrypt(text).has_value(); }

bool is_algorithm(std::string_view name) { return name == kPlain || algorithm_named(name); }

Verdict verify(std::string_view password, std::string_view stored, std::string_view algorithm) {
  if (const auto scrypt = parse_scrypt(stored)) {
    return compare(scrypt->derive(password), scrypt->key);
  }
  if (stored.starts_with("{MD5}")) return verify_labelled(password, stored, EVP_md5());
  if (stored.starts_with("{SHA}") || stored.starts_with("{SSHA}")) {
    return verify_labelled(password, stored, EVP_sha1());
  }
  if (algorithm == kPlain && !stored.empty()) {
    // As digests, so that the time does not tell the length.
    return compare(digest_of(EVP_sha256(), bytes_of(password)),
                   digest_of(EVP_sha256(), bytes_of(stored)));
  }
  const Algorithm* named = algorithm_named(algorithm);
  return named ? verify_iterated(password, stored, *named) : Verdict::unreadable;
}

std::string digest(std::string_view algorithm, std::string_view user, std::string_view realm,
                   std::string_view password) {
  const EVP_MD* type = digest_type(algorithm);
  if (!type) throw std::runtime_error(fmt::format("DIGEST has no algorithm {}.", algorithm));
  const Bytes secret = bytes_of(fmt::format("{}:{}:{}", user, realm, password));
  return fmt::format("{}:{}:{}", algorithm, to_hex(digest_of(type, secret)), realm);
}

bool is_digest(std::string_view text) {
  const auto parts = split(text, ':');
  const EVP_MD* type = parts.size() < 3 ? nullptr : digest_type(parts[0]);
  const auto value = type ? from_hex(parts[1]) : std::nullopt;
  return value && std::cmp_equal(value->size(), EVP_MD_get_size(type));
}

}  // namespace cattery::password
