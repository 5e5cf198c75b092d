#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "loaders/archive/limits.h"
#include "loaders/delegation/policy.h"
#include "server/config/naming.h"
#include "server/config/security.h"

// conf/cattery.yaml as checked values. The initialisers here are the defaults. Paths are absolute.
namespace cattery::config {

struct Address {
  std::string host;    // An IP address, without brackets.
  std::uint16_t port;  // 0 asks for a free one.

  bool operator==(const Address&) const = default;
};

struct Http {
  Address listen{"0.0.0.0", 8080};
  std::size_t workers = 200;   // Calls into apps that may block at the same time.
  std::size_t queue = 10'000;  // Requests that may wait for a worker; more get 503.
  std::chrono::milliseconds queue_timeout = std::chrono::seconds(10);
  std::size_t max_connections = 20'000;
  std::size_t max_slow_clients =
      1000;                       // Calls that may wait for their clients, beside the workers.
  std::size_t max_streams = 100;  // On one HTTP/2 connection.
  std::size_t max_header_size = 16 << 10;  // The request line and the fields together.
  std::chrono::milliseconds timeout = std::chrono::seconds(60);  // For a silent client.
  bool gzip = false;
  std::size_t gzip_min_size = 2 << 10;
  // In lower case.
  std::vector<std::string> gzip_types{
      "text/html",        "text/plain",      "text/css",
      "text/xml",         "text/javascript", "application/javascript",
      "application/json", "application/xml", "image/svg+xml"};
  std::vector<std::string> trusted_proxies;  // Each an IP address, or one with "/bits".
  // Those that the proxies set. A client could smuggle any other through them.
  std::vector<std::string> forwarded_headers{"X-Forwarded-For", "X-Forwarded-Proto"};

  bool operator==(const Http&) const = default;
};

struct Https {
  std::optional<Address> listen;
  std::filesystem::path certificate;  // By default, the home's conf/certificate.pem.
  std::filesystem::path key;          // By default, the home's conf/key.pem.
  std::optional<std::string> key_password;
  std::optional<std::filesystem::path> client_ca;  // With one, clients are asked for certificates.
  std::optional<std::uint16_t> redirect_port;      // If clients reach it by another port.

  bool operator==(const Https&) const = default;
};

struct Admin {
  Address listen{"127.0.0.1", 8081};
  std::optional<Address> https_listen;  // With the files of Https.
  bool insecure = false;                // Whether `listen` may be beyond loopback.

  bool operator==(const Admin&) const = default;
};

enum class Mode { mixed, interpreter };

struct Core {
  std::optional<std::filesystem::path> java_home;
  Mode mode = Mode::mixed;
  std::vector<std::string> options;
  std::vector<std::string> agents;  // "/path/agent.jar", or "/path/agent.jar=its arguments".
  // From the last deploy to the making of the class archive. Without it, there is no archive.
  std::optional<std::chrono::milliseconds> archive_after = std::chrono::seconds(10);

  bool operator==(const Core&) const = default;
};

struct Loader {
  delegation::Policy policy;
  std::vector<std::filesystem::path> shared;  // By default, the home's lib/.
  std::vector<std::filesystem::path> extra;   // Folders and jars on the app's own class path.

  bool operator==(const Loader&) const = default;
};

enum class Strategy { overlap, stop_first };
enum class Check { warn, strict, off };
enum class Conversion { when_needed, always, never };

struct Deploy {
  Strategy strategy = Strategy::overlap;
  Check check = Check::warn;
  std::chrono::milliseconds start_timeout = std::chrono::minutes(5);
  std::chrono::milliseconds drain_timeout = std::chrono::seconds(30);
  std::chrono::milliseconds stop_timeout = std::chrono::seconds(30);
  std::chrono::milliseconds copy_timeout = std::chrono::minutes(1);
  std::vector<std::string> skip_repairs;
  std::vector<std::string> waive;  // The classes of valves and realms that an app may do without.
  Conversion convert_javax = Conversion::when_needed;
  bool development = false;  // A folder is served in place, and its classes are swapped.
  bool share_jars = true;
  bool follow_links = false;  // Even those that lead out of an app's folder.

  bool operator==(const Deploy&) const = default;
};

struct Unload {
  // From an app's stop to the forced collection. With none, only the admin's call forces one.
  std::optional<std::chrono::milliseconds> collect_after = std::chrono::seconds(5);
  bool walk_heap = true;

  bool operator==(const Unload&) const = default;
};

enum class LogFormat { text, json };

struct Log {
  LogFormat format = LogFormat::text;
  bool app_output = true;  // Whether System.out and System.err lead into the server's log.
  bool access = true;
  std::uint64_t access_size = 100 << 20;
  std::size_t access_files = 10;  // The full ones that are kept.

  bool operator==(const Log&) const = default;
};

struct Redis {
  std::string host;
  std::uint16_t port = 6379;
  int database = 0;
  std::string username;
  std::string password;

  bool operator==(const Redis&) const = default;
};

struct Sessions {
  std::optional<Redis> redis;  // Without it, sessions are in memory.
  std::string prefix = "cattery:";
  std::chrono::milliseconds timeout = std::chrono::seconds(2);
  std::vector<std::string> in_memory;  // The apps that do without Redis.

  bool operator==(const Sessions&) const = default;
};

struct Servlets {
  // Of requests and responses, where the app names none. With none, ISO-8859-1 applies unnamed.
  std::optional<std::string> default_encoding = "UTF-8";

  bool operator==(const Servlets&) const = default;
};

struct Limits {
  archive::Limits archive;
  std::size_t parameters = 10'000;
  std::size_t form_size = 2 << 20;  // A form's body, or all of a multipart one but its uploads.
  std::size_t parts = 1000;
  std::size_t part_header_size = 8 << 10;
  std::size_t sessions = 500'000;

  bool operator==(const Limits&) const = default;
};

// What can be set for all apps, and for one.
struct AppSettings {
  Loader loader;
  Deploy deploy;
  Servlets servlets;
  Limits limits;
  Security security;

  // These are for one app only.
  std::optional<std::filesystem::path> source;  // A WAR or a folder outside webapps/.
  std::vector<std::string> after;               // The apps that start before it.
  Texts parameters;                             // Context parameters, over the app's own.
  Naming naming;

  bool operator==(const AppSettings&) const = default;
};

struct Config {
  std::filesystem::path home;
  Http http;
  Https https;
  Admin admin;
  Core core;
  Unload unload;
  Log log;
  Sessions sessions;
  Naming naming;  // What all apps share.
  AppSettings defaults;
  std::map<std::string, AppSettings, std::less<>> apps;  // Each already laid over the defaults.

  const AppSettings& settings_for(std::string_view app) const;
  bool operator==(const Config&) const = default;
};

// Reads conf/cattery.yaml in `home`, which is absolute; with no such file, gives the defaults.
// Throws std::runtime_error naming the file, the line and the nearest valid spelling.
// `repairs` are the names that deploy.skip_repairs may hold.
Config load(const std::filesystem::path& home, const std::vector<std::string_view>& repairs);

}  // namespace cattery::config
