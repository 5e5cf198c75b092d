#pragma once

#include "server/config/config.h"
#include "server/config/setting.h"

// The sections that have a file of their own. Each is laid over what its struct already holds.
namespace cattery::config {

void read_section(const Setting& section, Http& http);
void read_section(const Setting& section, Https& https);
void read_section(const Setting& section, Admin& admin);
void read_section(const Setting& section, Security& security);
void read_section(const Setting& section, Sessions& sessions);

enum class Scope { shared, app };
void read_section(const Setting& section, Naming& naming, Scope scope);

}  // namespace cattery::config
