#include "server/deploy/services.h"

#include <cstdlib>

namespace cattery::deploy {

std::unique_ptr<redis::Client> connect_redis(const config::Sessions& settings) {
  if (!settings.redis) return nullptr;
  return std::make_unique<redis::Client>(*settings.redis, settings.timeout);
}

descriptor::Surroundings Services::surroundings(const config::Loader& settings) {
  descriptor::Surroundings result = host.surroundings(settings);
  result.property = [system_property = result.property](const std::string& name) {
    const std::optional<std::string> value = system_property(name);
    const char* variable = value ? nullptr : std::getenv(name.c_str());
    return variable ? variable : value;
  };
  result.scan_store = home.scans();
  return result;
}

}  // namespace cattery::deploy
