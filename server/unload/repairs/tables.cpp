#include "server/unload/repairs/jdk_state.h"
#include "server/unload/repairs/registries.h"

namespace cattery::unload::repairs {
namespace {

// A static map of the JDK's that is filled again on demand, or whose entries stand alone.
struct LookupTable {
  const char* type;
  const char* field;
  const char* what;
  bool has_weak_keys = false;
};

constexpr const char* kXmlParser = "com.sun.org.apache.xml.internal.security.parser.XMLParserImpl";

constexpr LookupTable kLookupTables[] = {
    {"java.net.URL", "handlers", "URL stream handlers"},
    {"java.time.format.DateTimeTextProvider", "CACHE", "texts for date fields"},
    {"javax.crypto.JceSecurity", "verificationResults", "verified security providers"},
    {"javax.security.auth.login.LoginContext", "providersCache", "login modules", true},
    {kXmlParser, "DOCUMENT_BUILDERS", "parsers for XML signatures", true},
    {kXmlParser, "DOCUMENT_BUILDERS_DISALLOW_DOCTYPE", "parsers for XML signatures", true},
};

// Holds a java.util.concurrent lock for this scope.
class Locked {
 public:
  explicit Locked(Object lock) : lock_(std::move(lock)) { lock_.call("lock", "()V"); }
  Locked(const Locked&) = delete;
  ~Locked() { lock_.call("unlock", "()V"); }

 private:
  Object lock_;
};

Object app_part_of_bundle(const MapEntry& entry, Remains& remains) {
  const Object first = entry.value.field("referent");
  for (Object bundle = first; bundle; bundle = bundle.field("parent")) {
    if (remains.owns(bundle)) return bundle;
  }
  return remains.pinned_by(entry.key.field("cause"));
}

Object app_part_of_connection(const Object& client, Remains& remains) {
  for (const char* part : {"proxy", "url", "sslSocketFactory", "hv", "serverSocket"}) {
    if (!client.has(part)) continue;
    if (Object found = remains.wrapped_in(client.field(part))) return found;
  }
  return {};
}

}  // namespace

void flush_lookup_tables(Remains& remains) {
  for (const LookupTable& table : kLookupTables) {
    const Object map = static_in_use(table.type, table.field);
    for (const auto& [key, value] : entries_of(map)) {
      Object part = remains.wrapped_in(value);
      if (!part && !table.has_weak_keys) part = remains.wrapped_in(key);
      if (!part) continue;
      remove_key(map, key);
      remains.report("Dropped {} from the JDK's table of {}.", name_of(part), table.what);
    }
  }
}

// Bundles that are read from .properties files pin nothing, and go with the loader.
void flush_resource_bundles(Remains& remains) {
  const Object cache = static_in_use("java.util.ResourceBundle", "cacheList");
  for (const MapEntry& entry : entries_of(cache)) {
    if (!app_part_of_bundle(entry, remains)) continue;
    remove_key(cache, entry.key);
    remains.report("Dropped the resource bundle {} from the JDK's cache.",
                   entry.key.field("name").text());
  }
}

void remove_zone_providers(Remains& remains) {
  const Object type = Object::class_in_use("java.time.zone.ZoneRulesProvider");
  const core::Synchronized lock(type);
  const Object providers = type.static_field("PROVIDERS");
  for (const Object& provider : providers.elements()) {
    if (!remains.owns(provider)) continue;
    remove_element(providers, provider);
    const Object zones = type.static_field("ZONES");
    for (const MapEntry& zone : entries_of(zones)) {
      if (zone.value == provider) remove_key(zones, zone.key);
    }
    type.set_static("ZONE_IDS",
                    Object::class_named("java.util.Set")
                        .call_static("copyOf", "(Ljava/util/Collection;)Ljava/util/Set;",
                                     zones.call("keySet", "()Ljava/util/Set;")));
    remains.report("Removed the time zones of {}.{}", provider.type_name(),
                   overlap_advice(remains));
  }
}

void remove_system_properties(Remains& remains) {
  const Object system = Object::class_named("java.lang.System");
  Object properties = system.static_field("props");
  if (remains.owns(properties)) {
    // The earlier object would lack what others have set since.
    const Object plain = Object::class_named("java.util.Properties")
                             .create("(Ljava/util/Properties;)V", properties.field("defaults"));
    plain.call("putAll", "(Ljava/util/Map;)V", properties.field("map"));
    system.set_static("props", plain);
    remains.report("Moved the system properties out of the app's {}.", properties.type_name());
    properties = plain;
  }
  for (const auto& [key, value] : entries_of(properties)) {
    const Object part = remains.owns(key) ? key : app_part_of(value, remains);
    if (!part) continue;
    remove_key(properties, key);
    remains.report("Removed the system property {}, which held {}.",
                   key.is_a("java.lang.String") ? key.text() : key.type_name(), name_of(part));
  }
}

void close_idle_connections(Remains& remains) {
  const Object cache = static_in_use("sun.net.www.http.HttpClient", "kac");
  const Locked lock(cache.field("cacheLock"));
  for (const auto& [key, waiting] : entries_of(cache)) {
    for (const Object& entry : waiting.elements()) {
      const Object part = app_part_of_connection(entry.field("hc"), remains);
      if (!part) continue;
      remove_element(waiting, entry);
      call_into_app(remains, [&] { entry.field("hc").call("closeServer", "()V"); });
      remains.report("Closed an idle connection to {} that was made with {}.",
                     key.field("host").text(), name_of(part));
    }
    // For HTTPS, the key holds the socket factory.
    if (waiting.ask("size", "()I") == 0) remove_key(cache, key);
  }
}

}  // namespace cattery::unload::repairs
