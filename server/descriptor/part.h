#pragma once

#include <string>
#include <vector>

#include "server/descriptor/web_app.h"

namespace cattery::descriptor {

// Where two parts set one value, the earlier rank wins.
enum class Rank {
  web_xml,
  fragment,
  own_annotation,
  library_annotation,
  tomcat_web_xml,
  nearer_default,  // The server's descriptors for all apps.
  outer_default,
};

struct DeclaredPattern {
  std::string servlet_name;
  std::string url_pattern;
  std::string place;
};

struct DeclaredFilterMapping {
  FilterMapping mapping;
  std::string place;
};

// What one descriptor, or one annotated class, declares.
struct Part {
  Rank rank = Rank::web_xml;
  std::string origin;  // The file or the class, for messages.
  WebApp app;          // Without mappings, since those may name another part's components.
  std::vector<DeclaredPattern> patterns;
  std::vector<DeclaredFilterMapping> filter_mappings;
};

}  // namespace cattery::descriptor
