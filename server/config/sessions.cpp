#include <boost/url/parse.hpp>

#include "server/config/parsers.h"
#include "server/config/sections.h"

namespace cattery::config {
namespace {

// No message quotes the URL, which may hold a password.
Redis parse_redis_url(const Setting& setting) {
  const std::string text = setting.text();
  if (text.starts_with("rediss:") || text.starts_with("valkeys:")) {
    setting.fail("TLS to Redis is not supported. Use redis:// through a tunnel, such as stunnel.");
  }
  const auto url = boost::urls::parse_absolute_uri(text);
  const std::string database = url ? url->path() : "";
  if (!url || (url->scheme() != "redis" && url->scheme() != "valkey") || url->host().empty() ||
      (url->has_port() && url->port_number() == 0) || url->has_query() || database.size() > 7 ||
      database.find_first_not_of("0123456789", 1) != std::string::npos) {
    setting.fail(
        "expected a URL such as redis://host, or redis://user:password@host:6379/0. A password "
        "with characters such as @, # or / goes into sessions.password.");
  }
  if (url->has_userinfo() && !url->has_password()) {
    setting.fail(
        "the word before the @ may be a user or a password. Write redis://:PASSWORD@host, or "
        "redis://USER:@host.");
  }
  Redis redis{.host = url->host_address(), .username = url->user(), .password = url->password()};
  if (url->has_port()) redis.port = url->port_number();
  if (database.size() > 1) redis.database = std::stoi(database.substr(1));
  return redis;
}

}  // namespace

void read_section(const Setting& section, Sessions& sessions) {
  std::optional<std::string> password;
  section.read({
      {"redis", sessions.redis, parse::nullable(parse_redis_url)},
      {"password", password, parse::nullable(parse::text_or_empty)},
      {"prefix", sessions.prefix, parse::text},
      {"timeout", sessions.timeout, parse::positive_duration},
      {"in_memory", sessions.in_memory, parse::list_of(parse::app_name)},
  });
  if (sessions.redis && password) sessions.redis->password = *password;
}

}  // namespace cattery::config
