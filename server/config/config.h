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

#include "loaders/delegation/policy.h"

// conf/cattery.yaml as checked values. The initialisers here are the defaults. Paths are absolute.
namespace cattery::config {

struct Address {
  std::string host;    // An IP address, without brackets.
  std::uint16_t port;  // 0 asks for a free one.

  bool operator==(const Address&) const = default;
};

struct Http {
  Address listen{"0.0.0.0", 8080};
  std::size_t workers = 200;               // Calls into apps that may block at the same time.
  std::size_t queue = 10'000;              // Requests that may wait for a worker; more get 503.
  std::size_t max_header_size = 16 << 10;  // The request line and the fields together.
  std::chrono::milliseconds timeout = std::chrono::seconds(60);  // For a silent client.

  bool operator==(const Http&) const = default;
};

struct Admin {
  Address listen{"127.0.0.1", 8081};

  bool operator==(const Admin&) const = default;
};

enum class Mode { mixed, interpreter };

struct Core {
  std::optional<std::filesystem::path> java_home;
  Mode mode = Mode::mixed;
  std::vector<std::string> options;
  std::vector<std::string> agents;  // "/path/agent.jar", or "/path/agent.jar=its arguments".

  bool operator==(const Core&) const = default;
};

struct Loader {
  delegation::Policy policy;
  std::vector<std::filesystem::path> shared;  // By default, the home's lib/.

  bool operator==(const Loader&) const = default;
};

enum class Strategy { overlap, stop_first };
enum class Check { warn, off };

struct Deploy {
  Strategy strategy = Strategy::overlap;
  Check check = Check::warn;
  std::chrono::milliseconds start_timeout = std::chrono::minutes(5);
  std::chrono::milliseconds drain_timeout = std::chrono::seconds(30);
  std::chrono::milliseconds stop_timeout = std::chrono::seconds(30);
  std::chrono::milliseconds copy_timeout = std::chrono::minutes(1);
  std::vector<std::string> skip_repairs;

  bool operator==(const Deploy&) const = default;
};

struct Unload {
  // From an app's stop to the forced collection. With none, only the admin's call forces one.
  std::optional<std::chrono::milliseconds> collect_after = std::chrono::seconds(5);
  bool walk_heap = true;

  bool operator==(const Unload&) const = default;
};

// What can be set for all apps, and for one.
struct AppSettings {
  Loader loader;
  Deploy deploy;

  bool operator==(const AppSettings&) const = default;
};

struct Config {
  std::filesystem::path home;
  Http http;
  Admin admin;
  Core core;
  Unload unload;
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
