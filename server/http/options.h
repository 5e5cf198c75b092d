#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cattery::http {

// PEM files.
struct TlsFiles {
  std::filesystem::path certificate;  // With its chain.
  std::filesystem::path key;
  std::optional<std::string> key_password;
  std::optional<std::filesystem::path> client_ca;  // With one, clients are asked for certificates.
};

struct HttpsOptions {
  std::string host;  // An IP address.
  std::uint16_t port = 0;
  TlsFiles files;
  std::string key = "https.listen";  // For messages.
};

struct GzipOptions {
  std::size_t min_size = 0;
  std::vector<std::string> types;
};

struct ProxyOptions {
  std::vector<std::string> trusted;  // As Cidr::parse() takes them.
  std::vector<std::string> headers;  // The forwarded fields that these proxies set.
};

struct ServerOptions {
  std::string name;  // For its threads.
  std::string host;  // An IP address.
  std::uint16_t port = 0;
  std::size_t loops = 1;
  std::size_t workers = 1;
  std::size_t queue = 0;
  std::size_t max_header_size = 0;
  std::chrono::milliseconds timeout{};
  std::chrono::milliseconds queue_timeout = std::chrono::minutes(1);
  std::size_t max_connections = 1000;
  std::size_t max_slow_clients = 100;
  std::uint32_t max_streams = 100;
  std::optional<HttpsOptions> https{};
  std::optional<std::uint16_t> redirect_port{};  // By default, the port of `https`.
  std::optional<GzipOptions> gzip{};
  ProxyOptions proxies{};
  // If set, it gets a line in the combined format for each request. It must not block.
  std::function<void(std::string_view line)> access_log{};
};

}  // namespace cattery::http
