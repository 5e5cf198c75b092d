#pragma once

#include <map>
#include <string>

// What JNDI holds. Each name is relative to java:comp/env.
namespace cattery::config {

using Texts = std::map<std::string, std::string>;

struct EnvironmentEntry {
  std::string value;
  std::string type;  // A class name. If empty, the one that the app declares, or else String.

  bool operator==(const EnvironmentEntry&) const = default;
};

struct Naming {
  std::map<std::string, Texts> resources;  // With the attributes of Tomcat's <Resource>.
  std::map<std::string, EnvironmentEntry> environment;
  Texts links;  // From an app's name to a shared one. The shared Naming has none.

  bool operator==(const Naming&) const = default;
};

}  // namespace cattery::config
