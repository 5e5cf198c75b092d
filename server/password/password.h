#pragma once

#include <string>
#include <string_view>

// The stored forms of passwords. A password is UTF-8. Any thread may call any function, and each
// throws std::runtime_error if OpenSSL fails. Comparisons take the same time wherever they differ.
namespace cattery::password {

// "scrypt:15:8:3:SALT:KEY": the logarithm of N, then r and p, then a new salt and the key in
// hexadecimal. No character of it needs quotes in YAML or in a shell.
std::string hash(std::string_view password);

// Whether `text` has that form, with costs that are within bounds.
bool is_hash(std::string_view text);

// Whether verify() takes `name` as its `algorithm`. kAlgorithms lists them for messages.
bool is_algorithm(std::string_view name);
inline constexpr std::string_view kAlgorithms =
    "MD5, SHA-1, SHA-256, SHA-384, SHA-512, PBKDF2WithHmacSHA1 (or SHA256, SHA384, SHA512), plain";

enum class Verdict { match, mismatch, unreadable };

// `stored` comes from hash(), or from Tomcat's credential handlers. "{MD5}", "{SHA}" and "{SSHA}"
// name their own algorithm; bare hexadecimal and "salt$iterations$key" need `algorithm`.
Verdict verify(std::string_view password, std::string_view stored, std::string_view algorithm = {});

// What DIGEST needs in place of a password: "ALGORITHM:HEX:REALM", for "SHA-256" or "MD5".
std::string digest(std::string_view algorithm, std::string_view user, std::string_view realm,
                   std::string_view password);
bool is_digest(std::string_view text);

}  // namespace cattery::password
