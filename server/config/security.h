#pragma once

#include <chrono>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

// Where users and their roles come from. The stores are asked in the order of their fields.
namespace cattery::config {

struct User {
  std::optional<std::string> password;  // A hash. With none, no password lets the user in.
  std::vector<std::string> digests;     // For DIGEST, one for each realm and algorithm.
  std::vector<std::string> roles;

  bool operator==(const User&) const = default;
};

// Each query takes the user's name as its one parameter.
struct UserTables {
  std::string name;  // The data source's, such as "jdbc/shop".
  std::string password_query;
  std::optional<std::string> roles_query;
  std::optional<std::string> algorithm;  // Of stored hashes that do not name their own.

  bool operator==(const UserTables&) const = default;
};

// It has either `user_pattern` or `user_search`.
struct Ldap {
  std::string url;
  std::optional<std::string> bind_dn;
  std::optional<std::string> bind_password;
  std::optional<std::string> user_pattern;
  std::optional<std::string> user_base;
  std::optional<std::string> user_search;
  std::optional<std::string> role_base;
  std::optional<std::string> role_search;
  std::string role_name = "cn";
  std::optional<std::string> user_role_name;
  std::chrono::milliseconds timeout = std::chrono::seconds(5);

  bool operator==(const Ldap&) const = default;
};

struct Security {
  std::map<std::string, User> users;
  std::optional<UserTables> data_source;
  std::optional<Ldap> ldap;
  std::size_t lockout_after = 5;  // Failed logins in a row; 0 never locks a user out.
  std::chrono::milliseconds lockout_time = std::chrono::minutes(5);
  std::chrono::milliseconds nonce_lifetime = std::chrono::minutes(5);  // For DIGEST.
  std::size_t max_saved_body = 16 << 10;  // Of a request that waits for a FORM login.

  bool operator==(const Security&) const = default;
};

}  // namespace cattery::config
