#include "server/descriptor/json.h"

#include <boost/describe/class.hpp>
#include <boost/json/value_from.hpp>

namespace cattery::descriptor {

// Boost.JSON 1.81 converts no struct that is described with a base, so those list its fields too.
BOOST_DESCRIBE_STRUCT(Multipart, (),
                      (location, max_file_size, max_request_size, file_size_threshold))
BOOST_DESCRIBE_STRUCT(Servlet, (),
                      (name, class_name, init_params, async_supported, load_on_startup, enabled,
                       multipart, role_refs, url_patterns))
BOOST_DESCRIBE_STRUCT(Filter, (), (name, class_name, init_params, async_supported))
BOOST_DESCRIBE_STRUCT(FilterMapping, (), (filter_name, url_patterns, servlet_names, dispatchers))
BOOST_DESCRIBE_STRUCT(CookieConfig, (),
                      (name, domain, path, http_only, secure, max_age, attributes))
BOOST_DESCRIBE_STRUCT(SessionConfig, (), (timeout_minutes, cookie, tracking_modes))
BOOST_DESCRIBE_STRUCT(ErrorPage, (), (error_code, exception_type, location))
BOOST_DESCRIBE_STRUCT(Initializer, (), (class_name, handled_classes))
BOOST_DESCRIBE_STRUCT(WebApp, (),
                      (major_version, minor_version, metadata_complete, distributable, display_name,
                       context_params, servlets, filters, filter_mappings, listeners, initializers,
                       session, mime_mappings, welcome_files, error_pages, locale_encodings,
                       request_encoding, response_encoding, roles, ordered_libs, warnings))

boost::json::value to_json(const WebApp& app) { return boost::json::value_from(app); }

}  // namespace cattery::descriptor
