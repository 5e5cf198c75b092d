#include "server/unload/repairs/defaults.h"

#include <csignal>
#include <cstring>

#include "server/unload/repairs/jdk_state.h"

namespace cattery::unload::repairs {
namespace {

// A default that is one static field. Setters are no use: many work only once.
struct StaticDefault {
  Defaults group;
  const char* name;
  const char* type;
  const char* field;
  bool follows_starts = false;
  bool (*is_stock)(const Object&) = nullptr;
  // Where the JDK does not take null for "make the usual one".
  Object (*make_stock)() = nullptr;
};

constexpr bool kFollowsStarts = true;
constexpr const char* kStockSelector = "sun.net.spi.DefaultProxySelector";
constexpr const char* kHttps = "javax.net.ssl.HttpsURLConnection";
constexpr const char* kFilters = "java.io.ObjectInputFilter$Config";

Object property_of(const char* keeper, const char* name) {
  return Object::class_named(keeper).call_static(
      "getProperty", "(Ljava/lang/String;)Ljava/lang/String;", Object::of_text(name));
}

bool is_of_the_jdk(const Object& object) { return !object.type().class_loader(); }

bool is_stock_selector(const Object& selector) { return selector.type_name() == kStockSelector; }

bool is_stock_engine(const Object& engine) {
  return engine.is_a("sun.security.ssl.SSLContextImpl$DefaultSSLContext");
}

bool is_stock_tls(const Object& context) { return is_stock_engine(context.field("contextSpi")); }

bool is_stock_tls_factory(const Object& factory) {
  return factory.is_a("sun.security.ssl.SSLSocketFactoryImpl") &&
         is_stock_engine(factory.field("context"));
}

// The JDK writes the zone that it has worked out into this property, and setDefault() does not.
bool is_stock_zone(const Object& zone) {
  return is_of_the_jdk(zone) &&
         zone.field("ID").text() == property_of("java.lang.System", "user.timezone").text();
}

bool is_configured_filter(const Object&) {
  return property_of("java.lang.System", "jdk.serialFilter") ||
         property_of("java.security.Security", "jdk.serialFilter");
}

Object stock_selector() { return Object::class_named(kStockSelector).create("()V"); }

Object stock_verifier() {
  return Object::class_named("javax.net.ssl.HttpsURLConnection$DefaultHostnameVerifier")
      .create("()V");
}

Object stock_policy() {
  return Object::class_named("java.security.Policy$PolicyInfo")
      .create("(Ljava/security/Policy;Z)V", Object(), false);
}

Object stock_filter_factory() {
  return Object::class_named("java.io.ObjectInputFilter$Config$BuiltinFilterFactory").create("()V");
}

using enum Defaults;

constexpr StaticDefault kStaticDefaults[] = {
    {streams, "System.in", "java.lang.System", "in", kFollowsStarts},
    {streams, "System.out", "java.lang.System", "out", kFollowsStarts},
    {streams, "System.err", "java.lang.System", "err", kFollowsStarts},
    {streams, "DriverManager's log writer", "java.sql.DriverManager", "logWriter", kFollowsStarts},
    {streams, "DriverManager's log stream", "java.sql.DriverManager", "logStream", kFollowsStarts},

    {network, "the default Authenticator", "java.net.Authenticator", "theAuthenticator"},
    {network, "the default ProxySelector", "java.net.ProxySelector", "theProxySelector",
     kFollowsStarts, is_stock_selector, stock_selector},
    {network, "the default CookieHandler", "java.net.CookieHandler", "cookieHandler",
     kFollowsStarts},
    {network, "the default ResponseCache", "java.net.ResponseCache", "theResponseCache"},
    {network, "the URLStreamHandlerFactory", "java.net.URL", "factory"},
    {network, "the ContentHandlerFactory", "java.net.URLConnection", "factory"},
    {network, "the FileNameMap", "java.net.URLConnection", "fileNameMap", false, is_of_the_jdk},
    {network, "Socket's factory", "java.net.Socket", "factory"},
    {network, "ServerSocket's factory", "java.net.ServerSocket", "factory"},
    {network, "DatagramSocket's factory", "java.net.DatagramSocket", "factory"},
    {network, "the resolver of host names", "java.net.InetAddress", "resolver"},
    {network, "the RMISocketFactory", "java.rmi.server.RMISocketFactory", "factory"},
    {network, "the RMIFailureHandler", "java.rmi.server.RMISocketFactory", "handler"},

    {security, "the default SSLContext", "javax.net.ssl.SSLContext", "defaultContext",
     kFollowsStarts, is_stock_tls},
    {security, "HttpsURLConnection's socket factory", kHttps, "defaultSSLSocketFactory",
     kFollowsStarts, is_stock_tls_factory},
    {security, "the default HostnameVerifier", kHttps, "defaultHostnameVerifier", false, nullptr,
     stock_verifier},
    {security, "RMI's TLS client factory", "javax.rmi.ssl.SslRMIClientSocketFactory",
     "defaultSocketFactory"},
    {security, "RMI's TLS server factory", "javax.rmi.ssl.SslRMIServerSocketFactory",
     "defaultSSLSocketFactory"},
    {security, "the JAAS Configuration", "javax.security.auth.login.Configuration",
     "configuration"},
    {security, "the Policy", "java.security.Policy", "policyInfo", false, nullptr, stock_policy},
    {security, "the SecurityManager", "java.lang.System", "security"},
    {security, "the serial filter", kFilters, "serialFilter", kFollowsStarts, is_configured_filter},
    {security, "the serial filter factory", kFilters, "serialFilterFactory", false, nullptr,
     stock_filter_factory},

    {exception_handler, "the default uncaught-exception handler", "java.lang.Thread",
     "defaultUncaughtExceptionHandler"},

    {locale, "the default TimeZone", "java.util.TimeZone", "defaultTimeZone", kFollowsStarts,
     is_stock_zone},
    {locale, "the default Locale", "java.util.Locale", "defaultLocale", kFollowsStarts},

    {builders, "the InitialContextFactoryBuilder", "javax.naming.spi.NamingManager",
     "initctx_factory_builder"},
    {builders, "the ObjectFactoryBuilder", "javax.naming.spi.NamingManager",
     "object_factory_builder"},
    {builders, "the ObjectFactoryBuilder", "com.sun.naming.internal.NamingManagerHelper",
     "object_factory_builder"},
    {builders, "the MBeanServerBuilder", "javax.management.MBeanServerFactory", "builder"},
    {builders, "SyncFactory's JNDI context", "javax.sql.rowset.spi.SyncFactory", "ic"},
};

Default of_static(const StaticDefault& row) {
  const auto read = [&row] { return DefaultValue{static_in_use(row.type, row.field)}; };
  const auto write = [&row](const DefaultValue& value) {
    const Object type = Object::class_named(row.type);
    type.set_static(row.field, !value.object && row.make_stock ? row.make_stock() : value.object);
    // So that the next generation may set its own.
    if (row.make_stock == stock_filter_factory && !value.object)
      type.static_field("filterFactoryNoReplace").call("set", "(Z)V", false);
  };
  return {row.group, row.name, read, write, row.is_stock, row.follows_starts};
}

// The fields behind these are filled on first use, which would look like an app's doing.
Default of_locale_category(const char* name) {
  const Object type = Object::class_named("java.util.Locale");
  const Object category = Object::class_named("java.util.Locale$Category").static_field(name);
  const auto read = [=] {
    return DefaultValue{type.call_static(
        "getDefault", "(Ljava/util/Locale$Category;)Ljava/util/Locale;", category)};
  };
  const auto write = [=](const DefaultValue& value) {
    type.call_static("setDefault", "(Ljava/util/Locale$Category;Ljava/util/Locale;)V", category,
                     value.object);
  };
  return {locale, "the default Locale", read, write, nullptr, kFollowsStarts};
}

// The server's handlers are native, so the kernel's side is put back along with Java's.
Default of_signal(int number) {
  const Object type = Object::class_named("jdk.internal.misc.Signal");
  const Object handlers = type.static_field("handlers");
  const auto signal = [known = type.static_field("signals"),
                       key = Object::class_named("java.lang.Integer")
                                 .call_static("valueOf", "(I)Ljava/lang/Integer;", number)] {
    return value_at(known, key);
  };
  const auto read = [=] {
    struct sigaction action{};
    ::sigaction(number, nullptr, &action);
    const Object key = signal();
    return DefaultValue{key ? value_at(handlers, key) : Object(), action.sa_handler,
                        action.sa_flags};
  };
  const auto write = [=](const DefaultValue& value) {
    struct sigaction action{};
    action.sa_handler = value.signal_handler;
    action.sa_flags = value.signal_flags;
    ::sigaction(number, &action, nullptr);
    if (value.object) {
      handlers.call("put", "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;", signal(),
                    value.object);
    } else if (const Object key = signal()) {
      remove_key(handlers, key);
    }
  };
  const bool stops_the_server = number == SIGTERM || number == SIGINT || number == SIGHUP;
  return {signals, fmt::format("the handling of SIG{}", ::sigabbrev_np(number)),
          read,    write,
          nullptr, stops_the_server};
}

std::vector<Default> list_defaults() {
  std::vector<Default> all;
  for (const StaticDefault& row : kStaticDefaults) all.push_back(of_static(row));
  for (const char* category : {"DISPLAY", "FORMAT"}) all.push_back(of_locale_category(category));
  for (int number = SIGHUP; number <= SIGSYS; ++number) all.push_back(of_signal(number));
  return all;
}

}  // namespace

const std::vector<Default>& all_defaults() {
  static const auto& all = *new std::vector<Default>(list_defaults());
  return all;
}

}  // namespace cattery::unload::repairs
