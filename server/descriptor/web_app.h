#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// What an app declares: web.xml, its jars' fragments and its annotations, merged as chapter 8 of
// Servlet 6.1 says. An empty optional means that nothing declares the value. Class names are binary
// names, such as "com.shop.Cart$Line".
namespace cattery::descriptor {

using Params = std::map<std::string, std::string>;

// Whether a descriptor, or an app's code, may map a servlet or a filter to `pattern`.
bool is_url_pattern(std::string_view pattern);

struct Multipart {
  std::string location;
  std::int64_t max_file_size = -1;
  std::int64_t max_request_size = -1;
  int file_size_threshold = 0;

  bool operator==(const Multipart&) const = default;
};

// What servlets and filters have in common.
struct Component {
  std::string name;
  std::optional<std::string> class_name;  // If absent, an initializer or a listener has to give it.
  Params init_params;
  std::optional<bool> async_supported;
};

struct Servlet : Component {
  std::optional<int> load_on_startup;  // If absent or negative, on first use.
  std::optional<bool> enabled;         // If absent, it is.
  std::optional<Multipart> multipart;  // From a descriptor, or else the class's @MultipartConfig.
  Params role_refs;                    // From the name in the code to the app's role.
  std::vector<std::string> url_patterns;
};

struct Filter : Component {};

struct FilterMapping {
  std::string filter_name;
  std::vector<std::string> url_patterns;
  std::vector<std::string> servlet_names;  // "*" stands for every servlet.
  std::vector<std::string> dispatchers;    // DispatcherType's constants; never empty.
};

struct CookieConfig {
  std::optional<std::string> name;
  std::optional<std::string> domain;
  std::optional<std::string> path;
  std::optional<bool> http_only;
  std::optional<bool> secure;
  std::optional<int> max_age;
  Params attributes;
};

struct SessionConfig {
  std::optional<int> timeout_minutes;
  CookieConfig cookie;
  std::vector<std::string> tracking_modes;  // SessionTrackingMode's constants; empty if undeclared.
};

// With neither a code nor an exception type, it is the app's default error page.
struct ErrorPage {
  std::optional<int> error_code;
  std::optional<std::string> exception_type;
  std::string location;  // It starts with a slash.
};

// A ServletContainerInitializer, to be loaded through the app's loader.
struct Initializer {
  std::string class_name;
  std::vector<std::string> handled_classes;  // What its @HandlesTypes matched; if none, pass null.
};

struct WebApp {
  int major_version = 6;
  int minor_version = 1;
  bool metadata_complete = false;
  bool distributable = false;
  std::optional<std::string> display_name;
  Params context_params;

  // In the order of declaration. Every URL pattern is valid, and maps to one servlet only. The
  // container's own servlet, "default", is here with no class if the app maps or configures it.
  std::vector<Servlet> servlets;
  std::vector<Filter> filters;
  std::vector<FilterMapping> filter_mappings;
  std::vector<std::string> listeners;
  std::vector<Initializer> initializers;

  SessionConfig session;
  Params mime_mappings;                    // From an extension, in lower case and without its dot.
  std::vector<std::string> welcome_files;  // The usual index pages, unless the app lists its own.
  std::vector<ErrorPage> error_pages;
  Params locale_encodings;  // From a locale as the app wrote it, such as "ja" or "ja_JP".
  std::optional<std::string> request_encoding;
  std::optional<std::string> response_encoding;
  std::vector<std::string> roles;

  // The jars' file names, for ServletContext.ORDERED_LIBS; absent unless an ordering is declared.
  std::optional<std::vector<std::string>> ordered_libs;

  std::vector<std::string> warnings;  // For the log, at deployment.
};

}  // namespace cattery::descriptor
