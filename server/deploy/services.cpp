#include "server/deploy/services.h"

#include <cstdlib>

namespace cattery::deploy {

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
