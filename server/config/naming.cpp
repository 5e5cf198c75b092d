#include "server/config/parsers.h"
#include "server/config/sections.h"

namespace cattery::config {
namespace {

EnvironmentEntry parse_entry(const Setting& setting) {
  if (setting.is_text()) return {setting.text_or_empty(), {}};
  std::optional<std::string> value;
  std::string type;
  setting.read({{"value", value, parse::text_or_empty}, {"type", type, parse::text}});
  if (!value) setting.fail(R"(the value is missing. For an empty one, write "".)");
  return {*value, type};
}

Texts parse_resource(const Setting& setting) {
  // The general message would quote what may be a URL with a password.
  if (setting.is_text()) setting.fail("expected keys such as url, but found one value.");
  return parse::map_of(parse::text_or_empty)(setting);
}

}  // namespace

void read_section(const Setting& section, Naming& naming, Scope scope) {
  std::vector<Key> keys{
      {"resources", naming.resources, parse::map_of(parse_resource)},
      {"environment", naming.environment, parse::map_of(parse_entry)},
  };
  if (scope == Scope::app) keys.emplace_back("links", naming.links, parse::map_of(parse::text));
  section.read(keys);
}

}  // namespace cattery::config
