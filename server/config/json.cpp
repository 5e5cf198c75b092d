#include "server/config/json.h"

#include <boost/describe/class.hpp>
#include <boost/json/value_from.hpp>

namespace boost::json {

// NOLINTNEXTLINE(misc-use-internal-linkage): Boost.JSON finds it through its tag's namespace.
void tag_invoke(value_from_tag /*unused*/, value& json, std::chrono::milliseconds time) {
  json = time.count();
}

}  // namespace boost::json

namespace cattery::config {

BOOST_DESCRIBE_STRUCT(Limits, (), (parameters, form_size, parts, part_header_size, sessions))
BOOST_DESCRIBE_STRUCT(EnvironmentEntry, (), (value, type))
BOOST_DESCRIBE_STRUCT(Naming, (), (resources, environment, links))
BOOST_DESCRIBE_STRUCT(User, (), (password, digests, roles))
BOOST_DESCRIBE_STRUCT(UserTables, (), (name, password_query, roles_query, algorithm))
BOOST_DESCRIBE_STRUCT(Ldap, (),
                      (url, bind_dn, bind_password, user_pattern, user_base, user_search, role_base,
                       role_search, role_name, user_role_name, timeout))
BOOST_DESCRIBE_STRUCT(Security, (),
                      (users, data_source, ldap, lockout_after, lockout_time, nonce_lifetime,
                       max_saved_body))

boost::json::value to_json(const Limits& limits) { return boost::json::value_from(limits); }

boost::json::value to_json(const Naming& naming) { return boost::json::value_from(naming); }

boost::json::value to_json(const Security& security) { return boost::json::value_from(security); }

}  // namespace cattery::config
