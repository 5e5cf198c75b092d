#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// What an app declares: web.xml, its jars' fragments and its annotations, merged as chapter 8 of
// Servlet 6.1 says, with the server's conf/web.xml under them and the app's context.xml. An empty
// optional means that nothing declares the value. Class names are binary names, such as
// "com.shop.Cart$Line".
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
  std::optional<std::string> jsp_file;  // In place of a class. It starts with a slash.
  std::optional<std::string> run_as;    // A role, from a descriptor or else the class's @RunAs.
  bool overridable = false;  // Only conf/web.xml has it, so the app's code may take its patterns.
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

// At most one of the two lists of methods has any. With both empty, it covers every method.
struct ResourceCollection {
  std::vector<std::string> url_patterns;
  std::vector<std::string> http_methods;
  std::vector<std::string> http_method_omissions;
};

struct SecurityConstraint {
  std::vector<ResourceCollection> collections;
  // Absent without an <auth-constraint>, and empty if that admits nobody. "*" and "**" are kept.
  std::optional<std::vector<std::string>> roles;
  std::string transport_guarantee = "NONE";  // Or "INTEGRAL", or "CONFIDENTIAL".
};

struct LoginConfig {
  std::optional<std::string> auth_method;  // "BASIC", "DIGEST", "FORM" or "CLIENT-CERT".
  std::optional<std::string> realm_name;
  std::optional<std::string> form_login_page;  // Both start with a slash.
  std::optional<std::string> form_error_page;

  bool operator==(const LoginConfig&) const = default;
};

struct Taglib {
  std::string uri;
  std::string location;
};

// The values are text, as JspPropertyGroupDescriptor returns them; a flag is "true" or "false".
struct JspPropertyGroup {
  std::vector<std::string> url_patterns;
  std::optional<std::string> el_ignored;
  std::optional<std::string> error_on_el_not_found;
  std::optional<std::string> page_encoding;
  std::optional<std::string> scripting_invalid;
  std::optional<std::string> is_xml;
  std::vector<std::string> include_preludes;
  std::vector<std::string> include_codas;
  std::optional<std::string> deferred_syntax_allowed_as_literal;
  std::optional<std::string> trim_directive_whitespaces;
  std::optional<std::string> default_content_type;
  std::optional<std::string> buffer;
  std::optional<std::string> error_on_undeclared_namespace;
};

struct JspConfig {
  std::vector<Taglib> taglibs;
  std::vector<JspPropertyGroup> property_groups;  // Their patterns are in no servlet's list.
};

// A tag library descriptor that the app can see.
struct Tld {
  std::optional<std::string> jar;  // The full path of the jar that holds it.
  // In a jar, its entry: "META-INF/c.tld". Otherwise a resource of the app: "/WEB-INF/shop.tld".
  std::string path;
  bool has_listener = false;  // Then it matters even to an app without pages.
};

struct InjectionTarget {
  std::string class_name;
  std::string name;  // Of a field or a property.

  bool operator==(const InjectionTarget&) const = default;
};

// A name that the app expects in its JNDI environment.
struct Reference {
  // Its element: "env-entry", "resource-ref", "resource-env-ref", "message-destination-ref",
  // "ejb-ref", "ejb-local-ref", "service-ref", "persistence-context-ref" or "persistence-unit-ref".
  std::string kind;
  std::string name;  // As written: relative to java:comp/env, unless it starts with "java:".
  std::optional<std::string> type;   // A class name.
  std::optional<std::string> value;  // Only of an env-entry. It may be empty.
  std::optional<std::string> lookup_name;
  std::optional<std::string> mapped_name;
  std::optional<std::string> link;  // Its ejb-link, message-destination-link or persistence unit.
  std::vector<InjectionTarget> injection_targets;
  bool from_context = false;  // Whether its value is that of an <Environment>.
};

struct DataSource {
  std::string name;
  Params settings;    // By element: "class-name", "url", "user", "max-pool-size" and so on.
  Params properties;  // Its <property> elements.

  bool operator==(const DataSource&) const = default;
};

// A <Resource> of context.xml.
struct Resource {
  std::string name;
  Params attributes;  // All the others, as written: "type", "url", "maxTotal" and so on.
};

struct ResourceLink {
  std::string name;
  std::string global;  // The name of one of the server's shared resources.
  std::optional<std::string> type;
};

// Tomcat's RemoteAddrValve or RemoteCIDRValve. The host enforces it.
struct AddressValve {
  std::string place;     // Its file and line, for messages.
  bool is_cidr = false;  // Then the two are lists of networks, and otherwise regular expressions.
  std::string allow;
  std::string deny;
  int deny_status = 403;
  bool add_connector_port = false;
  bool use_peer_address = false;  // That of the connection, whatever a proxy says.
};

// From context.xml, with Tomcat's defaults. Its <Parameter> elements are among the app's
// context_params, and its <Environment> elements among the references, as their `override` says.
struct ContextSettings {
  std::vector<Resource> resources;
  std::vector<ResourceLink> resource_links;
  std::vector<AddressValve> address_valves;
  std::optional<bool> delegate;                  // Of <Loader>. The host applies it.
  std::optional<std::string> same_site_cookies;  // "None", "Lax" or "Strict", for every cookie.
  bool partitioned_cookies = false;
  bool cross_context = false;
  bool cookies = true;  // Whether sessions may be tracked by cookie.
  bool use_http_only = true;
  std::optional<std::string> session_cookie_name;  // These three beat the app's <cookie-config>.
  std::optional<std::string> session_cookie_path;
  std::optional<std::string> session_cookie_domain;
  bool session_cookie_path_uses_trailing_slash = false;
  bool allow_casual_multipart_parsing = false;
  bool preemptive_authentication = false;
  bool use_relative_redirects = true;
  bool always_access_session = false;
};

struct WebApp {
  int major_version = 6;
  int minor_version = 1;
  bool metadata_complete = false;
  bool distributable = false;
  std::optional<std::string> display_name;
  Params context_params;

  // In the order of declaration. Every URL pattern is valid, and maps to one servlet only. The
  // container's own servlets, "default" and "jsp", are here with no class if the app or
  // conf/web.xml maps or configures them.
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
  std::vector<SecurityConstraint> security_constraints;
  std::optional<LoginConfig> login_config;
  bool deny_uncovered_http_methods = false;

  std::optional<JspConfig> jsp_config;  // Absent if it would be empty.
  std::vector<Tld> tlds;  // Those under WEB-INF, then in the app's jars, then in the shared jars.

  // The scanned classes that carry @ServerEndpoint, extend Endpoint or implement
  // ServerApplicationConfig.
  std::vector<std::string> websocket_classes;

  std::vector<Reference> references;  // Each name once.
  std::vector<DataSource> data_sources;
  Params post_constructs;  // From a class to the name of its method.
  Params pre_destroys;

  ContextSettings context;

  // The jars' file names, for ServletContext.ORDERED_LIBS; absent unless an ordering is declared.
  std::optional<std::vector<std::string>> ordered_libs;

  std::vector<std::string> warnings;  // For the log, at deployment.
};

}  // namespace cattery::descriptor
