#include "server/descriptor/json.h"

#include <boost/describe/class.hpp>
#include <boost/json/value_from.hpp>

namespace cattery::descriptor {

// Boost.JSON 1.81 converts no struct that is described with a base, so those list its fields too.
BOOST_DESCRIBE_STRUCT(Multipart, (),
                      (location, max_file_size, max_request_size, file_size_threshold))
BOOST_DESCRIBE_STRUCT(Servlet, (),
                      (name, class_name, init_params, async_supported, load_on_startup, enabled,
                       multipart, role_refs, url_patterns, jsp_file, run_as, overridable))
BOOST_DESCRIBE_STRUCT(Filter, (), (name, class_name, init_params, async_supported))
BOOST_DESCRIBE_STRUCT(FilterMapping, (), (filter_name, url_patterns, servlet_names, dispatchers))
BOOST_DESCRIBE_STRUCT(CookieConfig, (),
                      (name, domain, path, http_only, secure, max_age, attributes))
BOOST_DESCRIBE_STRUCT(SessionConfig, (), (timeout_minutes, cookie, tracking_modes))
BOOST_DESCRIBE_STRUCT(ErrorPage, (), (error_code, exception_type, location))
BOOST_DESCRIBE_STRUCT(Initializer, (), (class_name, handled_classes))
BOOST_DESCRIBE_STRUCT(ResourceCollection, (), (url_patterns, http_methods, http_method_omissions))
BOOST_DESCRIBE_STRUCT(SecurityConstraint, (), (collections, roles, transport_guarantee))
BOOST_DESCRIBE_STRUCT(LoginConfig, (), (auth_method, realm_name, form_login_page, form_error_page))
BOOST_DESCRIBE_STRUCT(Taglib, (), (uri, location))
BOOST_DESCRIBE_STRUCT(JspPropertyGroup, (),
                      (url_patterns, el_ignored, error_on_el_not_found, page_encoding,
                       scripting_invalid, is_xml, include_preludes, include_codas,
                       deferred_syntax_allowed_as_literal, trim_directive_whitespaces,
                       default_content_type, buffer, error_on_undeclared_namespace))
BOOST_DESCRIBE_STRUCT(JspConfig, (), (taglibs, property_groups))
BOOST_DESCRIBE_STRUCT(Tld, (), (jar, path, has_listener))
BOOST_DESCRIBE_STRUCT(InjectionTarget, (), (class_name, name))
BOOST_DESCRIBE_STRUCT(Reference, (),
                      (kind, name, type, value, lookup_name, mapped_name, link, injection_targets,
                       from_context))
BOOST_DESCRIBE_STRUCT(DataSource, (), (name, settings, properties))
BOOST_DESCRIBE_STRUCT(Resource, (), (name, attributes))
BOOST_DESCRIBE_STRUCT(ResourceLink, (), (name, global, type))
BOOST_DESCRIBE_STRUCT(ContextSettings, (),
                      (resources, resource_links, same_site_cookies, partitioned_cookies,
                       cross_context, cookies, use_http_only, session_cookie_name,
                       session_cookie_path, session_cookie_domain,
                       session_cookie_path_uses_trailing_slash, allow_casual_multipart_parsing,
                       preemptive_authentication, use_relative_redirects, always_access_session))
BOOST_DESCRIBE_STRUCT(WebApp, (),
                      (major_version, minor_version, metadata_complete, distributable, display_name,
                       context_params, servlets, filters, filter_mappings, listeners, initializers,
                       session, mime_mappings, welcome_files, error_pages, locale_encodings,
                       request_encoding, response_encoding, roles, security_constraints,
                       login_config, deny_uncovered_http_methods, jsp_config, tlds,
                       websocket_classes, references, data_sources, post_constructs, pre_destroys,
                       context, ordered_libs, warnings))

boost::json::value to_json(const WebApp& app) { return boost::json::value_from(app); }

}  // namespace cattery::descriptor
