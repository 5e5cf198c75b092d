#include "server/cli/run.h"

#include <algorithm>
#include <cstdlib>

#include "loaders/classpath/cores.h"
#include "server/admin/api.h"
#include "server/admin/token.h"
#include "server/cli/process.h"
#include "server/cli/signals.h"
#include "server/deploy/files.h"
#include "server/http/server.h"
#include "server/log/log.h"
#include "server/log/rotated_file.h"
#include "server/unload/native_memory.h"
#include "server/unload/repairs.h"

namespace cattery::cli {
namespace {

namespace fs = std::filesystem;

constexpr auto kForLastAdminReplies = std::chrono::milliseconds(500);

std::optional<http::HttpsOptions> https_options(const config::Https& https) {
  if (!https.listen) return std::nullopt;
  return http::HttpsOptions{https.listen->host,
                            https.listen->port,
                            {https.certificate, https.key, https.key_password, https.client_ca}};
}

std::optional<http::GzipOptions> gzip_options(const config::Http& http) {
  if (!http.gzip) return std::nullopt;
  return http::GzipOptions{http.gzip_min_size, http.gzip_types};
}

http::ServerOptions app_server_options(const config::Http& http, const config::Https& https) {
  return {.name = "http",
          .host = http.listen.host,
          .port = http.listen.port,
          .loops = classpath::usable_cores(),
          .workers = http.workers,
          .queue = http.queue,
          .max_header_size = http.max_header_size,
          .timeout = http.timeout,
          .queue_timeout = http.queue_timeout,
          .max_connections = connections_that_fit(http.max_connections),
          .max_slow_clients = http.max_slow_clients,
          .max_streams = static_cast<std::uint32_t>(http.max_streams),
          .https = https_options(https),
          .redirect_port = https.redirect_port,
          .gzip = gzip_options(http),
          .proxies = {http.trusted_proxies, http.forwarded_headers}};
}

// Threads of its own, so that it answers while the apps have taken all of theirs. A call keeps its
// thread while it waits for a busy app, so none may have to queue for one.
http::ServerOptions admin_server_options(const config::Admin& admin, config::Https https) {
  https.listen = admin.https_listen;
  https.client_ca.reset();
  std::optional<http::HttpsOptions> secure = https_options(https);
  if (secure) secure->key = "admin.https_listen";
  const config::Http defaults;
  return {.name = "admin",
          .host = admin.listen.host,
          .port = admin.listen.port,
          .loops = 1,
          .workers = defaults.workers + defaults.queue,
          .queue = 0,
          .max_header_size = defaults.max_header_size,
          .timeout = defaults.timeout,
          .max_connections = connections_that_fit(defaults.max_connections) / 10,
          .max_slow_clients = defaults.max_slow_clients,
          .https = std::move(secure)};
}

std::chrono::milliseconds longest(const config::Config& config,
                                  std::chrono::milliseconds config::Deploy::* timeout) {
  std::chrono::milliseconds most = config.defaults.deploy.*timeout;
  for (const auto& [name, app] : config.apps) most = std::max(most, app.deploy.*timeout);
  return most;
}

[[noreturn]] void serve(const deploy::Home& home) {
  unload::configure_allocator(classpath::usable_cores());
  const config::Config config = config::load(home.root, unload::repair_names());
  if (config.log.format == config::LogFormat::json) log::use_json();
  const http::OpenFile claim = deploy::claim(home);
  const std::string token = admin::provide_token(home.token_file());
  http::ServerOptions options = app_server_options(config.http, config.https);
  std::optional<log::RotatedFile> access_log;
  if (config.log.access) {
    try {
      access_log.emplace(home.access_log(), config.log.access_size, config.log.access_files);
    } catch (const std::runtime_error& error) {
      throw std::runtime_error(
          fmt::format("{}. Make it writable, or set log.access to false.", error.what()));
    }
    options.access_log = [&](std::string_view line) { access_log->append(line); };
  }
  http::Server apps(options);
  http::Server admin(admin_server_options(config.admin, config.https));
  deploy::replace_with_text(home.url_file(), admin.url() + "\n");

  deploy::ClassArchive archive(home.class_archives(), config, own_jars());
  bridge::Host host(config, own_jars(), archive.jvm_options());
  catch_stop_signals();

  // Threads use these until the process ends, so not even an exception may destroy them.
  auto& reaper = *new unload::Reaper(config.unload, home.work() / "heap");
  auto& services = *new deploy::Services{home, config, host, reaper, archive};
  auto& deployer = *new deploy::Deployer(services);
  auto& api = *new admin::Api(services, deployer, token, own_jars());
  apps.serve([&](std::shared_ptr<http::Exchange> exchange) {
    services.routes.serve(std::move(exchange));
  });
  admin.serve([&](const std::shared_ptr<http::Exchange>& exchange) { api.serve(exchange); });
  log::info("Cattery {} on Java {}, in {}", CATTERY_VERSION, host.java_version(),
            home.root.string());
  warn_of_legacy_locale();
  if (config.admin.https_listen) log::info("Admin endpoint at {}", admin.https_url());
  log::info("Admin endpoint at {}", admin.url());
  if (config.https.listen) log::info("Serving {}", apps.https_url());
  log::info("Serving {}", apps.url());

  await_stop_signal();
  log::info("Stopping: no new connections; requests under way may finish.");
  deployer.announce_shutdown();
  services.reaper.close();
  const std::chrono::milliseconds drain = longest(config, &config::Deploy::drain_timeout);
  apps.drain(std::chrono::steady_clock::now() + drain);
  deployer.shut_down(drain + longest(config, &config::Deploy::stop_timeout));
  admin.drain(std::chrono::steady_clock::now() + kForLastAdminReplies);
  if (access_log) access_log->flush();
  log::info("Stopped.");
  host.exit(0);
}

}  // namespace

void run(const fs::path& home) {
  try {
    serve({(fs::weakly_canonical(fs::absolute(home)) / "").parent_path()});
  } catch (const std::exception& error) {
    log::error("{}", error.what());
    std::_Exit(1);  // The JVM's threads may be running.
  }
}

}  // namespace cattery::cli
