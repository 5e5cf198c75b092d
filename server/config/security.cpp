#include <fmt/core.h>

#include "server/config/parsers.h"
#include "server/config/sections.h"

namespace cattery::config {
namespace {

void require_key(const Setting& section, bool is_given, std::string_view key) {
  if (!is_given) section.fail(fmt::format("needs the key {}.", key));
}

User parse_user(const Setting& section) {
  // The general message would quote what may be a password.
  if (section.is_text()) section.fail("expected the keys password and roles, but found one value.");
  User user;
  section.read({
      {"password", user.password, parse::nullable(parse::text)},
      {"digests", user.digests, parse::list_of(parse::text)},
      {"roles", user.roles, parse::list_of(parse::role)},
  });
  return user;
}

UserTables parse_tables(const Setting& section) {
  UserTables tables;
  section.read({
      {"name", tables.name, parse::text},
      {"password_query", tables.password_query, parse::text},
      {"roles_query", tables.roles_query, parse::nullable(parse::text)},
      {"algorithm", tables.algorithm, parse::nullable(parse::text)},
  });
  require_key(section, !tables.name.empty(), "name");
  require_key(section, !tables.password_query.empty(), "password_query");
  return tables;
}

Ldap parse_ldap(const Setting& section) {
  const auto maybe = parse::nullable(parse::text);
  Ldap ldap;
  section.read({
      {"url", ldap.url, parse::text},
      {"bind_dn", ldap.bind_dn, maybe},
      {"bind_password", ldap.bind_password, maybe},
      {"user_pattern", ldap.user_pattern, maybe},
      {"user_base", ldap.user_base, maybe},
      {"user_search", ldap.user_search, maybe},
      {"role_base", ldap.role_base, maybe},
      {"role_search", ldap.role_search, maybe},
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
  });
}

}  // namespace cattery::config
