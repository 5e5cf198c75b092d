#include <boost/json/value.hpp>
#include <boost/json/value_to.hpp>
#include <memory>
#include <utility>
#include <variant>

#include "server/bridge/servlet_site.h"
#include "server/bridge/usage.h"
#include "server/core/calls.h"
#include "server/core/values.h"
#include "server/descriptor/web_app.h"
#include "server/http/error_page.h"
#include "server/log/log.h"
#include "server/password/password.h"

namespace cattery::bridge {
namespace site_natives {
namespace {

using core::from_java_string;
using core::guarded;
using mapping::Dispatcher;

std::shared_ptr<ServletSite> site_of(jlong id) {
  auto site = servlet_sites().find(id);
  if (!site) throw std::logic_error("This generation of the app has stopped");
  return site;
}

jstring text_or_null(JNIEnv* env, std::string_view text) {
  return text.empty() ? nullptr : core::to_java_string(env, text).release();
}

void write_log(JNIEnv* env, jclass, jint level, jstring app, jstring message) {
  guarded(env, [&] {
    log::write(static_cast<log::Level>(level), from_java_string(env, message),
               {from_java_string(env, app)});
  });
}

void dedicate(JNIEnv* env, jclass, jstring app) {
  guarded(env, [&] { dedicate_thread(account_of(from_java_string(env, app))); });
}

jbyteArray error_page(JNIEnv* env, jclass, jint status, jstring message) {
  return guarded(env, [&] {
    return core::to_java_bytes(env, http::error_page(status, from_java_string(env, message)))
        .release();
  });
}

jstring canonical_path(JNIEnv* env, jclass, jstring raw) {
  return guarded(env, [&] {
    const auto parsed = http::parse_target(from_java_string(env, raw));
    const auto* target = std::get_if<http::Target>(&parsed);
    return target ? text_or_null(env, target->path) : nullptr;
  });
}

jstring encode_path(JNIEnv* env, jclass, jstring path) {
  return guarded(env, [&] {
    return core::to_java_string(env, http::encode_path(from_java_string(env, path))).release();
  });
}

jboolean is_url_pattern(JNIEnv* env, jclass, jstring pattern) {
  return guarded(env, [&]() -> jboolean {
    return descriptor::is_url_pattern(from_java_string(env, pattern));
  });
}

void set_mappings(JNIEnv* env, jclass, jlong site, jobject description) {
  guarded(env, [&] {
    using boost::json::value_to;
    using Texts = std::vector<std::string>;
    const boost::json::value tree = core::from_java_tree(env, description);
    mapping::Mappings mappings;
    for (std::string& pattern : value_to<Texts>(tree.at("patterns"))) {
      const int servlet = value_to<int>(tree.at("servlets").at(mappings.servlets.size()));
      mappings.servlets.push_back({std::move(pattern), servlet});
    }
    mappings.default_servlet = value_to<int>(tree.at("default_servlet"));
    mappings.page_servlet = value_to<int>(tree.at("page_servlet"));
    for (const auto& filter : tree.at("filters").as_array()) {
      mappings.filters.push_back({value_to<int>(filter.at("filter")),
                                  value_to<unsigned>(filter.at("dispatchers")),
                                  value_to<Texts>(filter.at("url_patterns")),
                                  value_to<std::vector<int>>(filter.at("servlets"))});
    }
    site_of(site)->set_mappings(std::move(mappings), tree.at("request_listeners").as_bool());
  });
}

void set_constraints(JNIEnv* env, jclass, jlong site, jobject description) {
  guarded(env, [&] {
    using boost::json::value_to;
    const boost::json::value tree = core::from_java_tree(env, description);
    site_of(site)->set_constraints(value_to<std::vector<std::string>>(tree.at("patterns")),
                                   value_to<std::vector<bool>>(tree.at("free")));
  });
}

jint constraint_at(JNIEnv* env, jclass, jlong site, jstring path) {
  return guarded(env, [&] { return site_of(site)->constraint_at(from_java_string(env, path)); });
}

jint verify_password(JNIEnv* env, jclass, jstring given, jstring stored, jstring algorithm) {
  return guarded(env, [&] {
    return static_cast<jint>(password::verify(from_java_string(env, given),
                                              from_java_string(env, stored),
                                              from_java_string(env, algorithm)));
  });
}

jbyteArray route(JNIEnv* env, jclass, jlong id, jstring java_path, jint dispatcher) {
  return guarded(env, [&] {
    const auto site = site_of(id);
    const std::string path = from_java_string(env, java_path);
    Packer packer;
    pack_route(packer, path, site->match(path, static_cast<Dispatcher>(dispatcher)));
    return packer.to_java(env).release();
  });
}

jbyteArray named_filters(JNIEnv* env, jclass, jlong site, jint servlet, jint dispatcher) {
  return guarded(env, [&] {
    Packer packer;
    pack_filters(packer, site_of(site)->mapper().named_filters(
                             servlet, static_cast<Dispatcher>(dispatcher)));
    return packer.to_java(env).release();
  });
}

jbyteArray answer_file(JNIEnv* env, jclass, jlong site, jstring method, jstring fields,
                       jstring path, jstring query, jint dispatcher) {
  return guarded(env, [&] {
    const mapping::StaticAnswer answer = site_of(site)->files().answer(
        from_java_string(env, method), http::Fields::from_wire(from_java_string(env, fields)),
        from_java_string(env, path), from_java_string(env, query),
        static_cast<Dispatcher>(dispatcher));
    Packer packer;
    packer.int32(answer.head.status)
        .text(answer.message)
        .text(answer.head.fields.wire())
        .int64(answer.head.content_length.value_or(kUnknownLength))
        .text(answer.resource.file);
    for (const http::FilePart& part : answer.parts) {
      packer.text(part.text).int64(part.offset).int64(part.length);
    }
    return packer.to_java(env).release();
  });
}

jstring find_resource(JNIEnv* env, jclass, jlong site, jstring path) {
  return guarded(env, [&] {
    const auto resource = site_of(site)->files().root().find(from_java_string(env, path));
    return resource ? text_or_null(env, resource->file) : nullptr;
  });
}

jbyteArray list_resources(JNIEnv* env, jclass, jlong site, jstring path) {
  return guarded(env, [&] {
    Packer packer;
    for (const auto& entry : site_of(site)->files().root().list(from_java_string(env, path))) {
      packer.text(entry);
    }
    return packer.to_java(env).release();
  });
}

jstring real_path(JNIEnv* env, jclass, jlong site, jstring path) {
  return guarded(env, [&] {
    const auto file = site_of(site)->files().root().real_path(from_java_string(env, path));
    return text_or_null(env, file.value_or(""));
  });
}

jstring media_type(JNIEnv* env, jclass, jlong site, jstring name) {
  return guarded(env, [&] {
    return text_or_null(env, site_of(site)->files().media_type(from_java_string(env, name)));
  });
}

}  // namespace
}  // namespace site_natives

void bind_site_natives(JNIEnv* env, jclass type) {
  constexpr const char* kText = "(Ljava/lang/String;)Ljava/lang/String;";
  constexpr const char* kSiteText = "(JLjava/lang/String;)Ljava/lang/String;";
  core::register_natives(
      env, type,
      {{"log", "(ILjava/lang/String;Ljava/lang/String;)V", site_natives::write_log},
       {"dedicateThread", "(Ljava/lang/String;)V", site_natives::dedicate},
       {"errorPage", "(ILjava/lang/String;)[B", site_natives::error_page},
       {"canonicalPath", kText, site_natives::canonical_path},
       {"encodePath", kText, site_natives::encode_path},
       {"isUrlPattern", "(Ljava/lang/String;)Z", site_natives::is_url_pattern},
       {"setMappings", "(JLjava/util/Map;)V", site_natives::set_mappings},
       {"setConstraints", "(JLjava/util/Map;)V", site_natives::set_constraints},
       {"constraintAt", "(JLjava/lang/String;)I", site_natives::constraint_at},
       {"verifyPassword", "(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;)I",
        site_natives::verify_password},
       {"route", "(JLjava/lang/String;I)[B", site_natives::route},
       {"namedFilters", "(JII)[B", site_natives::named_filters},
       {"answerFile",
        "(JLjava/lang/String;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;I)[B",
        site_natives::answer_file},
       {"findResource", kSiteText, site_natives::find_resource},
       {"listResources", "(JLjava/lang/String;)[B", site_natives::list_resources},
       {"realPath", kSiteText, site_natives::real_path},
       {"mediaType", kSiteText, site_natives::media_type}});
}

}  // namespace cattery::bridge
