#include <fmt/core.h>

#include "server/config/parsers.h"
#include "server/config/sections.h"
#include "server/password/password.h"

namespace cattery::config {
namespace {

void require_key(const Setting& section, bool is_given, std::string_view key) {
  if (!is_given) section.fail(fmt::format("needs the key {}.", key));
}

// The message does not quote the value, which may be a password.
template <class Test>
auto text_that(Test is_right, std::string otherwise) {
  return [is_right, otherwise = std::move(otherwise)](const Setting& setting) {
    std::string text = setting.text();
    if (!is_right(text)) setting.fail(otherwise);
    return text;
  };
}

User parse_user(const Setting& section) {
  // The general message would quote what may be a password.
  if (section.is_text()) section.fail("expected the keys password and roles, but found one value.");
  const auto hash = text_that(
      password::is_hash, R"(not a password's hash. Write what "cattery hash-password" prints.)");
  const auto digest = text_that(
      password::is_digest,
      R"(not a digest. Write what "cattery hash-password --user NAME --realm REALM" prints.)");
  User user;
  section.read({
      {"password", user.password, parse::nullable(hash)},
      {"digests", user.digests, parse::list_of(digest)},
      {"roles", user.roles, parse::list_of(parse::role)},
  });
  return user;
}

UserTables parse_tables(const Setting& section) {
  const auto algorithm =
      text_that(password::is_algorithm, fmt::format("expected one of {}.", password::kAlgorithms));
  UserTables tables;
  section.read({
      {"name", tables.name, parse::text},
      {"password_query", tables.password_query, parse::text},
      {"roles_query", tables.roles_query, parse::nullable(parse::text)},
      {"algorithm", tables.algorithm, parse::nullable(algorithm)},
  });
  require_key(section, !tables.name.empty(), "name");
  require_key(section, !tables.password_query.empty(), "password_query");
  return tables;
}

Ldap parse_ldap(const Setting& section) {
  const auto maybe = parse::nullable(parse::text);
  const auto url = text_that(
      [](std::string_view text) {
        return text.starts_with("ldap://") || text.starts_with("ldaps://");
      },
      "expected a URL that starts with ldap:// or ldaps://.");
  const auto has_name = [](std::string_view text) { return text.find("{0}") != text.npos; };
  const auto for_user = text_that(has_name, "needs {0} where the user's name goes.");
  const auto for_roles = text_that(
      [&](std::string_view text) { return has_name(text) || text.find("{1}") != text.npos; },
      "needs {0} where the user's DN goes, or {1} for the name.");
  Ldap ldap;
  section.read({
      {"url", ldap.url, url},
      {"bind_dn", ldap.bind_dn, maybe},
      {"bind_password", ldap.bind_password, maybe},
      {"user_pattern", ldap.user_pattern, parse::nullable(for_user)},
      {"user_base", ldap.user_base, maybe},
      {"user_search", ldap.user_search, parse::nullable(for_user)},
      {"role_base", ldap.role_base, maybe},
      {"role_search", ldap.role_search, parse::nullable(for_roles)},
      {"role_name", ldap.role_name, parse::text},
      {"user_role_name", ldap.user_role_name, maybe},
      {"timeout", ldap.timeout, parse::positive_duration},
  });
  require_key(section, !ldap.url.empty(), "url");
  require_key(section, ldap.bind_password || !ldap.bind_dn, "bind_password beside bind_dn");
  if (ldap.user_pattern.has_value() == ldap.user_search.has_value()) {
    section.fail("needs exactly one of the keys user_pattern and user_search.");
  }
  return ldap;
}

}  // namespace

void read_section(const Setting& section, Security& security) {
  section.read({
      {"users", security.users, parse::map_of(parse_user)},
      {"data_source", security.data_source, parse::nullable(parse_tables)},
      {"ldap", security.ldap, parse::nullable(parse_ldap)},
      {"lockout_after", security.lockout_after, parse::count},
      {"lockout_time", security.lockout_time, parse::positive_duration},
      {"nonce_lifetime", security.nonce_lifetime, parse::positive_duration},
      {"max_saved_body", security.max_saved_body, parse::size},
  });
}

}  // namespace cattery::config
